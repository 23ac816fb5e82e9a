/** Reads the replies to a post, flat or nested. The rules of posts maintain their indexes. */
@NullMarked
package dev.fanfare.features.replies;

import org.jspecify.annotations.NullMarked;
