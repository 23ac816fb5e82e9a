package dev.fanfare.integration.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.TempDirectories;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The browser and the pipeline that all dashboard tests share. The pipeline starts with the events
 * in 2019.jsonl.
 */
abstract class DashboardFixture {
  static final String MARKUP = "<img src=x onerror=alert(1)>";
  static final String TITLES = ".posts h3";
  static final String RANKING_ROWS = ".ranking li";
  static final String READ_KEY = "open-sesame";
  private static final long PHONE_WIDTH = 340;

  /** JUnit closes this after the last test class. */
  private record DashboardResources(Pipeline pipeline, Browser browser, Path downloadDirectory)
      implements AutoCloseable {
    static DashboardResources start() {
      Pipeline pipeline = Pipeline.start();
      try (InputStream log = DashboardFixture.class.getResourceAsStream("2019.jsonl")) {
        pipeline.getClient().sendEvents(new String(log.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Path downloadDirectory = TempDirectories.create("downloads");
      return new DashboardResources(pipeline, new Browser(downloadDirectory), downloadDirectory);
    }

    @Override
    public void close() {
      try (pipeline) {
        browser.close();
      }
    }
  }

  Pipeline pipeline;
  Browser browser;
  Path downloadDirectory;

  @RegisterExtension
  final BeforeEachCallback resourceInjector =
      context -> {
        DashboardResources resources =
            context
                .getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(
                    DashboardResources.class,
                    key -> DashboardResources.start(),
                    DashboardResources.class);
        pipeline = resources.pipeline();
        browser = resources.browser();
        downloadDirectory = resources.downloadDirectory();
      };

  /**
   * Resets the emulation, and fails on script errors and Content-Security-Policy violations, which
   * only the console reports.
   */
  @AfterEach
  void resetBrowserAndAssertNoConsoleErrors() {
    browser.executeDevToolsCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    browser.executeDevToolsCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));
    assertThat(browser.drainConsoleErrors()).isEmpty();
  }

  void open(String path) {
    browser.open(pipeline.getClient().url() + path);
  }

  /** Sends JSON lines that are written with single quotes, and waits until they are applied. */
  void sendEvents(String jsonLines) {
    pipeline.getClient().sendEvents(ApiClient.toDoubleQuotes(jsonLines));
  }

  /** Sends {@code template} formatted with each number from 1 to {@code eventCount}. */
  void sendNumberedEvents(String template, int eventCount) {
    sendEvents(
        String.join(
            "\n", IntStream.rangeClosed(1, eventCount).mapToObj(template::formatted).toList()));
  }

  void emulatePhone() {
    browser.executeDevToolsCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", PHONE_WIDTH, "height", 700, "deviceScaleFactor", 1, "mobile", true));
  }

  void assertNoHorizontalOverflow() {
    assertThat(browser.executeScript("return document.documentElement.scrollWidth"))
        .as(browser.getUrl())
        .isEqualTo(PHONE_WIDTH);
  }

  /** Starts a read-only gateway for the shared pipeline. A {@code port} of 0 selects a free one. */
  Gateway startAuthenticatedGateway(int port, String readKey, boolean publicReads) {
    var options =
        new GatewayOptions(
            "127.0.0.1", port, List.of("write"), List.of(readKey), publicReads, List.of());
    return Gateway.start(options, pipeline.getRedis(), pipeline.getNamespace(), null);
  }
}
