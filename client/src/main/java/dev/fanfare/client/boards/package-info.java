/** Reads of boards. */
@NullMarked
package dev.fanfare.client.boards;

import org.jspecify.annotations.NullMarked;
