/** The rule for likes and unlikes. */
@NullMarked
package dev.fanfare.features.likes.rules;

import org.jspecify.annotations.NullMarked;
