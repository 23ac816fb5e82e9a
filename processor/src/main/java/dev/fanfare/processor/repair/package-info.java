/**
 * Operations that recompute from the log or write to it: rebuild, verify, export and redrive. The
 * first three compute a new generation with {@code GenerationBuilder} while the active generation
 * continues to serve reads. Progress and results are returned to the caller; nothing here prints.
 */
@NullMarked
package dev.fanfare.processor.repair;

import org.jspecify.annotations.NullMarked;
