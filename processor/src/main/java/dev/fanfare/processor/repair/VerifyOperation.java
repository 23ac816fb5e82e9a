package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Unusable;
import java.util.Map;

/** Compares the Redis view with a temporary generation that is recomputed from the log. */
public final class VerifyOperation {
  private VerifyOperation() {}

  /**
   * Returns the differences between the active generation and the recomputed one.
   *
   * @throws Unusable if a rebuild activates another generation during the comparison
   */
  public static GenerationVerifier.VerificationResult verifyView(
      NamespaceClients clients, RecomputationListener progressListener)
      throws InterruptedException {
    try (RepairLock unused =
            RepairLock.acquire(clients.store(), "verify", RepairLock.LockMode.READ);
        GenerationBuilder builder =
            GenerationBuilder.start(
                clients,
                Map.of(),
                false,
                new GenerationBuilder.NoDeadLetterListener(),
                progressListener)) {
      builder.awaitCatchUp();
      clients.awaitProcessors();
      Generation stored = clients.store().fetchActiveGeneration().join();
      Runnable catchUp =
          () -> {
            clients.awaitProcessors();
            builder.awaitCatchUp();
            if (!clients.store().fetchActiveGeneration().join().equals(stored)
                || !stored.settings().equals(builder.getGeneration().settings())) {
              throw new Unusable(
                  "a rebuild changed the active generation during verification; run verify again");
            }
          };
      return new GenerationVerifier(clients.store(), stored, builder.getGeneration(), catchUp)
          .verify();
    }
  }
}
