package dev.fanfare.store.read;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Postpones the dispatch of {@link RequestCoalescer}s on this thread until a reply's callbacks have
 * all run. Otherwise the first request that they submit would be sent alone, and the others would
 * wait for its round trip. Code in a scope must not block.
 */
final class DispatchScope {
  private static final ThreadLocal<DispatchScope> CURRENT =
      ThreadLocal.withInitial(DispatchScope::new);

  private final Deque<Runnable> tasks = new ArrayDeque<>();
  private boolean running;

  private DispatchScope() {}

  /** Runs {@code task} now or, inside another task, after that and any earlier ones. */
  static void execute(Runnable task) {
    DispatchScope scope = CURRENT.get();
    scope.tasks.add(task);
    if (scope.running) {
      return;
    }
    scope.running = true;
    try {
      while (!scope.tasks.isEmpty()) {
        scope.tasks.remove().run();
      }
    } finally {
      scope.running = false;
    }
  }
}
