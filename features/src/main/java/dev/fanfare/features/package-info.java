/**
 * The list of all features. Each has a package of its own, with its schema and queries, and its
 * rules in the subpackage {@code rules}.
 */
@NullMarked
package dev.fanfare.features;

import org.jspecify.annotations.NullMarked;
