/**
 * The fault suite. Real {@code process}, {@code serve} and {@code up} processes receive the mixed
 * workload while seeded faults are injected into them and their servers. Afterwards their responses
 * must match the reference model. A fault returns only after observing evidence that it occurred.
 */
package dev.fanfare.integration.faults;
