package dev.fanfare.features.api;

import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.schema.KeyFamily;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Lets {@code verify} compare a query result whose stored form depends on timing.
 *
 * @param name names the result in a reported difference
 * @param family the check runs for each entity that has a key of this deterministic family
 * @param readerFactory returns, for one generation, a function from an entity id to a digest of its
 *     result
 */
public record ResultCheck(
    String name,
    KeyFamily family,
    Function<GenerationReader, Function<String, CompletableFuture<String>>> readerFactory) {}
