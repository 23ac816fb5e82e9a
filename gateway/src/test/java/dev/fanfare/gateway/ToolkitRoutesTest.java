package dev.fanfare.gateway;

import static dev.fanfare.testkit.http.ApiClient.toDoubleQuotes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.http.RawHttpConnection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ToolkitRoutesTest {
  private final RawHttpConnection client =
      ApiClient.of(GatewayFixture.UNAUTHENTICATED_GATEWAY.port()).openRawConnection();

  @AfterEach
  void closeClient() {
    client.close();
  }

  private void assertBody(String request, String expected) {
    assertThat(client.send(request).body()).isEqualTo(toDoubleQuotes(expected));
  }

  @Test
  void cacheSupportsPutPatchFieldSelectionAndDelete() {
    assertThat(client.sendJson("PUT /v1/cache/ana?ttl=60", "{'a': 1, 'b': 2}").status())
        .isEqualTo(204);
    assertThat(client.sendJson("PATCH /v1/cache/ana", "{'c':[3]}").status()).isEqualTo(204);
    assertBody("GET /v1/cache/ana?fields=a,c", "{'a':1,'c':[3]}");
    assertThat(client.sendJson("PUT /v1/cache", "{'x y':'1','z':null}").status()).isEqualTo(204);
    assertBody("GET /v1/cache?key=x+y&key=none&key=z", "{'x y':'1','z':null}");
    assertThat(client.send("DELETE /v1/cache/ana").status()).isEqualTo(204);
    assertThat(client.send("GET /v1/cache/ana").getStatusAndCode()).isEqualTo("404 not_found");
  }

  @Test
  void sessionExistsUntilDeleted() {
    ApiResponse created = client.sendJson("POST /v1/sessions", "{'user':'ana'}");
    String path = "/v1/sessions/" + created.parseJson().get("id").asText();
    assertThat(created.status()).isEqualTo(201);
    assertThat(created.headers()).containsEntry("Location", path);
    client.sendJson("PATCH " + path, "{'n':1}");
    assertBody("GET " + path, "{'user':'ana','n':1}");
    client.send("DELETE " + path);
    assertThat(client.sendJson("PATCH " + path, "{'n':2}").getStatusAndCode())
        .isEqualTo("404 not_found");
  }

  @Test
  void onlyTheHolderCanRenewOrReleaseALock() {
    String token = client.send("POST /v1/locks/job").parseJson().get("token").asText();
    assertThat(client.send("POST /v1/locks/job?wait=0.02").getStatusAndCode())
        .isEqualTo("409 lock_held");
    assertThat(client.send("PUT /v1/locks/job/guess").getStatusAndCode())
        .isEqualTo("409 not_holder");
    assertThat(client.send("PUT /v1/locks/job/" + token + "?ttl=60").status()).isEqualTo(204);
    assertThat(client.send("DELETE /v1/locks/job/" + token).status()).isEqualTo(204);
    assertThat(client.send("DELETE /v1/locks/job/" + token).getStatusAndCode())
        .isEqualTo("409 not_holder");
  }

  @Test
  void listsSupportPagingPopAndIdempotencyKeys() {
    for (String value : List.of("1", "1", "{'n':2}", "'three'")) {
      client.sendJson("POST /v1/lists/jobs", value, "Idempotency-Key: " + value);
    }
    assertThat(client.sendJson("POST /v1/lists/jobs", "9", "Idempotency-Key: 1").getStatusAndCode())
        .isEqualTo("422 idempotency_key_reused");
    assertBody("GET /v1/lists/jobs?limit=2", "{'items':[1,{'n':2}],'next':'2','total':3}");
    assertBody("GET /v1/lists/jobs?limit=2&page=2", "{'items':['three'],'next':null,'total':3}");
    assertBody("POST /v1/lists/jobs/pop", "{'value':1}");
    assertBody("POST /v1/lists/jobs/pop?from=newest", "{'value':'three'}");
    assertThat(client.send("POST /v1/lists/none/pop").status()).isEqualTo(204);
    assertBody("POST /v1/serials/jobs?count=10", "{'first':1,'last':10}");
  }

  @Test
  void disconnectedBlockingPopConsumesNoItem() {
    try (RawHttpConnection blockedClient =
        ApiClient.of(GatewayFixture.UNAUTHENTICATED_GATEWAY.port()).openRawConnection()) {
      blockedClient.writeHead("POST /v1/lists/left/pop?wait=60");
      await().until(() -> client.send("GET /metrics").body().contains("waiting_requests 1.0\n"));
    }
    await().until(() -> client.send("GET /metrics").body().contains("waiting_requests 0.0\n"));
    client.sendJson("POST /v1/lists/left", "1");
    assertBody("POST /v1/lists/left/pop?wait=30", "{'value':1}");
  }

  @Test
  void pathParameterMayContainAnyCharacter() {
    for (String name :
        List.of(".", "..", "a/b", "/", "../events", "%2F", "%", "a+b", "a b", "{:}", "?#;", "话")) {
      String encoded = HexFormat.of().withPrefix("%").formatHex(name.getBytes(UTF_8));
      assertThat(client.sendJson("PUT /v1/cache/" + encoded, "'" + name + "'").status())
          .isEqualTo(204);
      JsonNode found = client.send("GET /v1/cache?key=" + encoded).parseJson();
      assertThat(found.path(name).asText()).isEqualTo(name);
    }
    assertBody("GET /v1/cache/..", "'..'");
    assertBody("GET /v1/cache/a+b", "'a+b'");
    assertBody("GET /v1/cache/话", "'话'");
  }

  @Test
  void invalidInputErrorNamesTheCauseAndChangesNothing() {
    Map.of(
            "PUT /v1/cache/bad?ttl=0", "\"ttl\"",
            "PUT /v1/cache/bad?ttl=-1", "\"ttl\"",
            "PUT /v1/cache/bad?ttl=1&ttl=2", "\"ttl\"",
            "PUT /v1/cache/bad?ttl=%zz", "\"ttl\"",
            "PUT /v1/cache/%ff", "UTF-8",
            "PUT /v1/cache/a%0Ab", "\"key\"",
            "POST /v1/sessions", "object",
            "POST /v1/serials/bad?count=0", "\"count\"",
            "POST /v1/lists/bad/pop?from=middle", "\"from\"",
            "GET /v1/lists/bad?cursor=x", "\"cursor\"")
        .forEach(
            (request, expectedDetailPart) -> {
              ApiResponse response = client.sendJson(request, "1");
              assertThat(response.status()).as(request).isEqualTo(400);
              assertThat(response.getProblemDetail()).contains(expectedDetailPart);
            });
    assertThat(client.sendJson("PUT /v1/cache/bad", "hello").getStatusAndCode())
        .isEqualTo("400 malformed");
    assertThat(
            client
                .sendJson("PUT /v1/cache", "{'bad':1,'big':'" + "x".repeat(1 << 20) + "'}")
                .getStatusAndCode())
        .isEqualTo("413 too_large");
    assertThat(client.send("GET /v1/cache/bad").status()).isEqualTo(404);
  }

  @Test
  void routingErrorsUseProblemJson() {
    ApiResponse wrongMethod = client.send("GET /v1/events");
    assertThat(wrongMethod.getStatusAndCode()).isEqualTo("405 method_not_allowed");
    assertThat(wrongMethod.headers())
        .containsEntry("Allow", "POST")
        .containsEntry("Content-Type", "application/problem+json");
    assertThat(client.send("POST /v1/nothing").getStatusAndCode()).isEqualTo("404 not_found");
    assertThat(client.send("GET nothing").status()).isIn(400, 404);
    assertThat(client.send("GET /" + "x".repeat(33_000)).getStatusAndCode())
        .isEqualTo("414 too_large");
  }
}
