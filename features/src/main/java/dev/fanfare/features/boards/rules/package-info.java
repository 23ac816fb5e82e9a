/** The click rule, the hashtag count effect, and the retention of board days. */
@NullMarked
package dev.fanfare.features.boards.rules;

import org.jspecify.annotations.NullMarked;
