/**
 * Long-running commands: {@code process} and {@code serve} each run one role, and {@code up} runs
 * both with embedded servers.
 */
@NullMarked
package dev.fanfare.cli.run;

import org.jspecify.annotations.NullMarked;
