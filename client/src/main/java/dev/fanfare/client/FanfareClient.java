package dev.fanfare.client;

import dev.fanfare.client.boards.BoardReads;
import dev.fanfare.client.carts.CartReads;
import dev.fanfare.client.counters.CounterReads;
import dev.fanfare.client.errors.ErrorResponseException;
import dev.fanfare.client.errors.FanfareClientException;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.JsonResponse;
import dev.fanfare.client.http.Resource;
import dev.fanfare.client.leaderboards.LeaderboardReads;
import dev.fanfare.client.lotteries.LotteryReads;
import dev.fanfare.client.posts.PostReads;
import dev.fanfare.client.receipts.Receipt;
import dev.fanfare.client.status.ServerStatus;
import dev.fanfare.client.users.UserReads;
import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads from a Fanfare server, and sends events to it, over HTTP. It is immutable and thread-safe,
 * so an application needs one instance. A failed request throws {@link FanfareClientException} and
 * is not retried.
 *
 * <pre>{@code
 * FanfareClient fanfare = FanfareClient.create("http://localhost:8080");
 * fanfare.sendAndWait(new Post("ana", "p1").withTitle("Hello"));
 * List<PostView> top = fanfare.posts().listRanked(PostOrder.TOP).fetchPage().items();
 * }</pre>
 */
public final class FanfareClient {
  private final HttpTransport transport;

  private FanfareClient(HttpTransport transport) {
    this.transport = transport;
  }

  /**
   * Creates a client for the server at {@code baseUrl}, which may have a path. Sends no request.
   */
  public static FanfareClient create(String baseUrl) {
    return create(baseUrl, HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
  }

  /** Creates a client that uses {@code httpClient}, for a custom proxy or TLS configuration. */
  public static FanfareClient create(String baseUrl, HttpClient httpClient) {
    return new FanfareClient(HttpTransport.create(baseUrl, httpClient));
  }

  /** Returns a client that sends {@code apiKey}, and shares this one's connections. */
  public FanfareClient withApiKey(String apiKey) {
    return new FanfareClient(transport.withApiKey(apiKey));
  }

  /**
   * Returns a client that limits each request, from connecting to the last byte of the response, to
   * {@code timeout}, and shares this one's connections. The default is 30 seconds.
   */
  public FanfareClient withTimeout(Duration timeout) {
    return new FanfareClient(transport.withTimeout(timeout));
  }

  public PostReads posts() {
    return new PostReads(transport);
  }

  public UserReads users() {
    return new UserReads(transport);
  }

  public BoardReads boards() {
    return new BoardReads(transport);
  }

  public LeaderboardReads leaderboards() {
    return new LeaderboardReads(transport);
  }

  public CounterReads counters() {
    return new CounterReads(transport);
  }

  public CartReads carts() {
    return new CartReads(transport);
  }

  public LotteryReads lotteries() {
    return new LotteryReads(transport);
  }

  /** Returns the status, also if the pipeline is not ready. */
  public ServerStatus getStatus() {
    JsonResponse response = transport.sendGet(Resource.of("status"));
    return (response.body().has("ready") ? response : response.requireSuccess())
        .parseBody(ServerStatus.class);
  }

  public Receipt send(Action... actions) {
    return send(toEvents(actions));
  }

  public Receipt send(Event... events) {
    return send(List.of(events));
  }

  /**
   * Sends {@code events} in one request, and returns once the accepted ones are in Kafka.
   *
   * @return the receipt, also if every event was rejected
   * @throws Refusal if an event exceeds the size limit; nothing is sent
   */
  public Receipt send(List<Event> events) {
    return parseReceipt(transport.sendPost(Resource.of("events"), serializeEvents(events)));
  }

  public Receipt sendAndWait(Action... actions) {
    return sendAndWait(toEvents(actions));
  }

  public Receipt sendAndWait(Event... events) {
    return sendAndWait(List.of(events));
  }

  /**
   * Like {@link #send(List)}, but returns once every read shows the events. The receipt includes
   * the rejections by the processor. If the wait fails, {@link ErrorResponseException#getReceipt}
   * returns the receipt.
   */
  public Receipt sendAndWait(List<Event> events) {
    return parseReceipt(
        transport.sendWaitingPost(
            Resource.of("events").withParameter("wait", true), serializeEvents(events)));
  }

  /** Waits until every read shows all events that Kafka has acknowledged, from any sender. */
  public void sync() {
    transport.sendWaitingPost(Resource.of("sync"), new byte[0]).requireSuccess();
  }

  private static List<Event> toEvents(Action[] actions) {
    return Stream.of(actions).map(Action::event).toList();
  }

  private static byte[] serializeEvents(List<Event> events) {
    ByteArrayOutputStream array = new ByteArrayOutputStream();
    array.write('[');
    for (Event event : events) {
      if (array.size() > 1) {
        array.write(',');
      }
      array.writeBytes(EventJson.write(event));
    }
    array.write(']');
    return array.toByteArray();
  }

  /** The body is a receipt also with status 422, which means that every event was rejected. */
  private static Receipt parseReceipt(JsonResponse response) {
    return (response.body().has("accepted") ? response : response.requireSuccess())
        .parseBody(Receipt.class);
  }
}
