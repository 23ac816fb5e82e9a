package dev.fanfare.processor.repair;

import dev.fanfare.events.Unusable;
import dev.fanfare.log.NamespaceTopics;
import dev.fanfare.redis.Futures;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Deletes the topics and the Redis keys of a namespace, toolkit data included. It may be repeated
 * after an interruption.
 */
public record NamespaceDeletion(NamespaceClients clients) {
  /** Returns the number of Redis keys. A key that SCAN repeats is counted again. */
  public long countKeys() {
    AtomicLong keyCount = new AtomicLong();
    clients.store().scanKeys(getKeyPattern(), keys -> keyCount.addAndGet(keys.size()));
    return keyCount.get();
  }

  /** Throws {@link Unusable}, with nothing deleted, if the namespace has running processors. */
  public void deleteNamespace() throws InterruptedException {
    NamespaceTopics topics = new NamespaceTopics(clients.log());
    try (RepairLock lock =
        RepairLock.acquire(clients.store(), "namespace delete", RepairLock.LockMode.DELETE)) {
      if (topics.hasConsumers()) {
        throw new Unusable(
            "the namespace "
                + clients.log().getNamespace()
                + " has running processors; stop them first");
      }
      lock.checkHeld();
      topics.deleteTopics(topics.listTopics());
      var commands = clients.store().getConnection().getCommands();
      clients
          .store()
          .scanKeys(
              getKeyPattern(),
              keys -> Futures.invokeAll(keys.size(), i -> commands.unlink(keys.get(i))).join());
    }
  }

  private String getKeyPattern() {
    return clients.log().getNamespace() + ":*";
  }
}
