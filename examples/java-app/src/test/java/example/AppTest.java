package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.fanfare.client.FanfareClient;
import dev.fanfare.events.Post;
import dev.fanfare.junit.FanfareInstance;
import dev.fanfare.junit.WithFanfare;
import dev.fanfare.producer.Producer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each test has its own namespace, so neither reads the other's post. */
@WithFanfare
class AppTest {
  @Test
  void resentVotesCountOnce(Producer producer, FanfareClient client, FanfareInstance fanfare) {
    App.sendEvents(producer);
    App.sendEvents(producer);
    fanfare.sync();
    assertEquals(List.of("Hello from Java (votes: 3)"), App.formatTopPosts(client));
  }

  @Test
  void newPostHasItsAuthorsVote(FanfareClient client) {
    assertEquals(1, client.sendAndWait(new Post("di", "p1").withTitle("First")).accepted());
    assertEquals(List.of("First (votes: 1)"), App.formatTopPosts(client));
  }
}
