package dev.fanfare.junit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** Closes resources in the reverse order of their registration. */
final class ResourceStack implements AutoCloseable {
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  /** Calls {@code factory} with a new stack, and closes that stack if it throws. */
  static <T> T createOwner(Function<ResourceStack, T> factory) {
    ResourceStack stack = new ResourceStack();
    try {
      return factory.apply(stack);
    } catch (RuntimeException e) {
      try (stack) {
        throw e;
      }
    }
  }

  <T extends AutoCloseable> T register(T resource) {
    resources.push(resource);
    return resource;
  }

  /** Closes every resource, even if one throws. */
  @Override
  public void close() {
    RuntimeException failure = null;
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        if (failure == null) {
          failure = new IllegalStateException("cannot stop Fanfare: " + e.getMessage(), e);
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
