/** A JUnit extension that runs Fanfare in the JVM of an application's tests. */
@NullMarked
package dev.fanfare.junit;

import org.jspecify.annotations.NullMarked;
