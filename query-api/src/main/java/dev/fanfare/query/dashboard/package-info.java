/** Serves the dashboard and the API reference. */
@NullMarked
package dev.fanfare.query.dashboard;

import org.jspecify.annotations.NullMarked;
