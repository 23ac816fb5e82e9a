/** The read routes of each feature. */
@NullMarked
package dev.fanfare.query.routes;

import org.jspecify.annotations.NullMarked;
