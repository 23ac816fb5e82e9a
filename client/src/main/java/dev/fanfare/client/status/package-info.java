/** The status of the pipeline. */
@NullMarked
package dev.fanfare.client.status;

import org.jspecify.annotations.NullMarked;
