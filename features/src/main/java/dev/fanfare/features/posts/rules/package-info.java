/** The rules for creating, editing and deleting posts. */
@NullMarked
package dev.fanfare.features.posts.rules;

import org.jspecify.annotations.NullMarked;
