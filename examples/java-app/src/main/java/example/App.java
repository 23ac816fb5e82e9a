package example;

import dev.fanfare.client.FanfareClient;
import dev.fanfare.client.posts.PostOrder;
import dev.fanfare.events.Click;
import dev.fanfare.events.Post;
import dev.fanfare.events.Vote;
import dev.fanfare.producer.Producer;
import java.time.Duration;
import java.util.List;

/** Sends events to Kafka and prints the top posts. Optional arguments: KAFKA_HOST:PORT, API_URL. */
public final class App {
  private App() {}

  public static void main(String[] arguments) {
    String bootstrap = arguments.length > 0 ? arguments[0] : "127.0.0.1:9092";
    String url = arguments.length > 1 ? arguments[1] : "http://127.0.0.1:8080";
    // close() waits for all sends, and throws if any failed.
    try (Producer producer = Producer.connect(bootstrap, Duration.ofSeconds(30))) {
      sendEvents(producer);
    }
    FanfareClient client = FanfareClient.create(url);
    client.sync();
    formatTopPosts(client).forEach(System.out::println);
  }

  static void sendEvents(Producer producer) {
    producer.send(new Post("ana", "java-1").withTitle("Hello from Java"));
    producer.send(new Vote("bo", "java-1"));
    producer.send(new Vote("cy", "java-1"));
    // The id deduplicates the click, so it counts once even if it is sent again.
    producer.send(new Click("java", "examples", 1).withId("java-click-1"));
  }

  static List<String> formatTopPosts(FanfareClient client) {
    return client.posts().listRanked(PostOrder.TOP).stream()
        .limit(10)
        .map(post -> post.title() + " (votes: " + post.votes() + ")")
        .toList();
  }
}
