/**
 * The reference model: Fanfare's rules in plain collections, written for clarity and not for speed.
 * It is a deliberate second implementation and shares no rule code with the product. It never
 * expires state, so it never rejects an event as too late.
 */
@NullMarked
package dev.fanfare.testkit.model;

import org.jspecify.annotations.NullMarked;
