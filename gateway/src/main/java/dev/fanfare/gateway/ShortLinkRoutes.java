package dev.fanfare.gateway;

import dev.fanfare.events.Click;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.boards.BoardSchema;
import dev.fanfare.features.links.RedirectLocation;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.gateway.ingest.EventPublisher;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.RequestParameters;
import dev.fanfare.query.http.Responses;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code /s/{code}}: redirects and counts the click. The response never waits for Kafka. */
final class ShortLinkRoutes {

  private static final int MAX_PENDING_CLICKS = 50_000;

  /** Why a redirect's click was not published. */
  enum ClickDropReason {
    READ_ONLY,
    OVERLOADED,
    UNAVAILABLE
  }

  private final QueryExecutor queryExecutor;
  private final Consumer<ClickDropReason> dropListener;
  private final @Nullable EventPublisher publisher;
  private final Executor publishExecutor;
  private final Semaphore clickPermits = new Semaphore(MAX_PENDING_CLICKS);

  /** Creates the routes. If {@code publisher} is null, clicks are not counted. */
  ShortLinkRoutes(
      QueryExecutor queryExecutor,
      @Nullable EventPublisher publisher,
      Executor publishExecutor,
      Consumer<ClickDropReason> dropListener) {
    this.dropListener = dropListener;
    this.queryExecutor = queryExecutor;
    this.publisher = publisher;
    this.publishExecutor = publishExecutor;
  }

  void handleRedirect(RoutingContext ctx) {
    String code = new RequestParameters(ctx).getPathName("code");
    Responses.respondWhenComplete(
        ctx,
        queryExecutor.execute(queries -> queries.links().findUrl(code)),
        found -> {
          String url =
              found.orElseThrow(
                  () ->
                      ProblemException.notFound(
                          "no live post has the link " + Refusal.quote(code)));
          if (HttpMethod.GET.equals(ctx.request().method())
              && !AutomatedVisits.isBotOrPrefetch(ctx.request().headers())) {
            countClick(code);
          }
          ctx.response()
              .putHeader(HttpHeaders.LOCATION, RedirectLocation.encodeUrl(url))
              .putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
          Responses.sendEmpty(ctx, 302);
        });
  }

  private void countClick(String code) {
    EventPublisher kafka = publisher;
    if (kafka == null) {
      dropListener.accept(ClickDropReason.READ_ONLY);
    } else if (!clickPermits.tryAcquire()) {
      dropListener.accept(ClickDropReason.OVERLOADED);
    } else {
      var unused =
          CompletableFuture.completedFuture(new Click(code, BoardSchema.LINKS, 1).event())
              .thenComposeAsync(
                  click -> kafka.publish(null, batch -> batch.add(click)), publishExecutor)
              .whenComplete(
                  (sent, failure) -> {
                    clickPermits.release();
                    if (failure != null) {
                      dropListener.accept(ClickDropReason.UNAVAILABLE);
                    }
                  });
    }
  }
}
