/** Pages of lists, and lazy iteration over them. */
@NullMarked
package dev.fanfare.client.paging;

import org.jspecify.annotations.NullMarked;
