package dev.fanfare.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.client.FanfareClient;
import dev.fanfare.events.Count;
import dev.fanfare.events.Post;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.producer.Producer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@WithFanfare(settings = "zone=Asia/Shanghai")
class FanfareExtensionTest {
  private static final Set<KafkaAccess> USED_BROKERS = new HashSet<>();

  @BeforeEach
  void sendPost(FanfareClient client) {
    assertThat(client.sendAndWait(new Post("ana", "p1")).accepted()).isEqualTo(1);
  }

  @RepeatedTest(2)
  void eachTestHasItsOwnNamespaceOnTheSameBroker(
      FanfareInstance fanfare, FanfareClient client, Producer producer) throws Exception {
    var unused = producer.send(new Count("runs"));
    fanfare.sync();
    assertThat(client.counters().getCounter("runs").value()).isEqualTo(1);
    assertThat(client.posts().findById("p1")).isPresent();
    assertThat(client.getStatus().zone()).isEqualTo("Asia/Shanghai");
    USED_BROKERS.add(fanfare.getKafkaAccess());
    assertThat(USED_BROKERS).hasSize(1);
    try (var admin = fanfare.getKafkaAccess().createAdmin(Map.of())) {
      assertThat(admin.listTopics().names().get())
          .isNotEmpty()
          .allMatch(topic -> topic.startsWith(fanfare.getNamespace() + "."));
    }
  }

  @Test
  @WithFanfare(settings = "voting-days=0")
  void methodSettingsReplaceClassSettings(FanfareInstance fanfare) {
    assertThat(FanfareClient.create(fanfare.getUrl()).getStatus().settings())
        .containsEntry("voting-days", "0")
        .doesNotContainValue("Asia/Shanghai");
    assertThatThrownBy(() -> FanfareExtension.parseSettings(List.of("zoen=UTC")))
        .hasMessageContainingAll("zoen=UTC", "voting-days");
  }
}
