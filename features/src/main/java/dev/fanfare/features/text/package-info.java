/**
 * Extracts mentions, hashtags and URLs from a post's text. The extractors are pure functions that
 * run in linear time on any input. Changing their results changes stored data.
 */
@NullMarked
package dev.fanfare.features.text;

import org.jspecify.annotations.NullMarked;
