package dev.fanfare.integration.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.testkit.http.ApiClient;

/** One value in each toolkit structure. */
public record ToolkitData(String sessionId, String lockToken) {
  private static final String VALUE = "{\"a\":1}";

  public static ToolkitData write(ApiClient client) {
    assertThat(client.send("PUT", "/v1/cache/k", VALUE).status()).isEqualTo(204);
    client.postJson("/v1/lists/q", VALUE);
    assertThat(allocateSerials(client, "first")).isEqualTo(1);
    return new ToolkitData(
        client.post("/v1/sessions", VALUE).parseJson().get("id").asText(),
        client.postJson("/v1/locks/k?ttl=3600", null).get("token").asText());
  }

  public void assertIntact(ApiClient client) {
    JsonNode value = ApiClient.parseJson(VALUE);
    assertThat(client.getJson("/v1/cache/k")).isEqualTo(value);
    assertThat(client.getJson("/v1/sessions/" + sessionId)).isEqualTo(value);
    assertThat(client.getJson("/v1/lists/q").get("items")).containsExactly(value);
    assertThat(allocateSerials(client, "first")).isEqualTo(1);
    assertThat(allocateSerials(client, "second")).isEqualTo(11);
    assertThat(client.post("/v1/locks/k", null).getStatusAndCode()).isEqualTo("409 lock_held");
    assertThat(client.send("DELETE", "/v1/locks/k/" + lockToken, null).status()).isEqualTo(204);
  }

  private static long allocateSerials(ApiClient client, String idempotencyKey) {
    return client
        .post("/v1/serials/s?count=10", null, "Idempotency-Key", idempotencyKey)
        .parseJson()
        .get("first")
        .asLong();
  }
}
