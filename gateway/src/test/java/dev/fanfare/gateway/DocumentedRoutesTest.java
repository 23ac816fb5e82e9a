package dev.fanfare.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.gateway.http.ConnectionLimiter;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.SharedServers;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class DocumentedRoutesTest {
  private static final Set<String> DASHBOARD_PATHS =
      Set.of("/", "/assets/", "/docs", "/openapi.json");

  @Test
  void openApiDocumentListsExactlyTheRoutedOperations() {
    Vertx vertx = Vertx.vertx();
    try (Redis redis = Redis.connect(SharedServers.getRedisUri());
        RouterFactory routes =
            new RouterFactory(
                vertx, new ConnectionLimiter(HeapBudget.ofMaxHeap()), HeapBudget.ofMaxHeap())) {
      Router router =
          routes.createRouter(
              GatewayOptions.loopback(0), redis, SharedServers.newNamespace(), null);
      var server = vertx.createHttpServer().requestHandler(router).listen(0, "127.0.0.1").await();
      JsonNode document = ApiClient.of(server.actualPort()).getJson("/openapi.json");

      assertThat(listDocumentedOperations(document))
          .contains("GET /v1/posts/{post}")
          .containsExactlyElementsOf(listRoutedOperations(router));
    } finally {
      vertx.close().await();
    }
  }

  private static Set<String> listDocumentedOperations(JsonNode document) {
    Set<String> operations = new TreeSet<>();
    for (var path : document.get("paths").properties()) {
      for (var field : path.getValue().properties()) {
        if (!field.getKey().equals("parameters")) {
          operations.add(field.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey());
        }
      }
    }
    return operations;
  }

  private static Set<String> listRoutedOperations(Router router) {
    Set<String> operations = new TreeSet<>();
    for (Route route : router.getRoutes()) {
      if (route.getPath() != null && !DASHBOARD_PATHS.contains(route.getPath())) {
        String path = route.getPath().replaceAll(":(\\w+)", "{$1}");
        route.methods().stream()
            .filter(method -> !method.equals(HttpMethod.HEAD))
            .forEach(method -> operations.add(method.name() + " " + path));
      }
    }
    return operations;
  }
}
