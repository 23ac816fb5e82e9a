package dev.fanfare.integration.dashboard;

import static dev.fanfare.integration.dashboard.Browser.awaitAssertion;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.gateway.Gateway;
import dev.fanfare.integration.Pipeline;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/**
 * Tests what all views share: live updates, keys, layout and assets. Also tests the API reference.
 */
class DashboardTest extends DashboardFixture {
  @Test
  void emptyStateShowsWorkingCurlCommandThenUpdatesLive() {
    try (Pipeline empty = Pipeline.start()) {
      browser.open(empty.getClient().url());
      browser.awaitTextContaining("pre", "curl");
      Matcher curl =
          Pattern.compile("curl '(.*)' -d '(.*)'").matcher(browser.getTexts("pre").get(0));
      assertThat(curl.matches()).isTrue();
      empty.getClient().postJson(curl.group(1).replace(empty.getClient().url(), ""), curl.group(2));
      browser.awaitTexts(TITLES, "Hello, Fanfare");
      browser.awaitTexts(RANKING_ROWS, "1 coffee 1");

      browser.focus(TITLES + " a");
      empty
          .getClient()
          .sendEvents(
              "{\"type\":\"post\",\"user\":\"bo\",\"post\":\"p\",\"title\":\"Up\",\"up\":9}");
      browser.awaitTexts(TITLES, "Up", "Hello, Fanfare");
      browser.awaitTexts(":focus", "Hello, Fanfare");

      browser.click("#pause");
      browser.awaitTexts("#state", "Paused");
      empty.getClient().sendEvents("{\"type\":\"post.delete\",\"post\":\"p\"}");
      browser.awaitTexts(TITLES, "Up", "Hello, Fanfare");
      browser.click("#pause");
      browser.awaitTexts(TITLES, "Hello, Fanfare");

      empty.stopProcessor();
      browser.awaitTexts("#state", "Not ready");
      browser.awaitTextContaining("main", "Unknown", "the backlog is not being measured");
      browser.open("about:blank");
    }
  }

  @Test
  void countersKeepFullPrecisionInPageAndCsv() {
    open("/#/counters");
    awaitAssertion(
        () ->
            assertThat(browser.getTexts(".definition-list div"))
                .containsExactlyInAnyOrder(
                    "most 9,223,372,036,854,775,807", "odd -9,007,199,254,740,993"));
    browser.click("main button");
    awaitAssertion(
        () ->
            assertThat(downloadDirectory.resolve("counters.csv"))
                .content(UTF_8)
                .contains("9223372036854775807"));
  }

  @Test
  void apiKeyIsPromptedForAndNeverAppearsInUrl() {
    try (Gateway gateway = startAuthenticatedGateway(0, READ_KEY, false)) {
      browser.open("http://127.0.0.1:" + gateway.port() + "/#/posts?sort=top");
      browser.awaitTexts("h1", "This needs a key");
      browser.pressKeys("wrong", Keys.ENTER);
      browser.awaitTexts(".error-message", "That is not this server's key.");
      browser.pressKeys(" open-sesame ", Keys.ENTER);
      browser.awaitTexts(TITLES, "Oldest", "Middle", MARKUP);
      Object urls =
          browser.executeScript("return location.href + performance.getEntries().map(e => e.name)");
      assertThat(urls).asString().contains("/v1/status").doesNotContain("sesame");
      browser.click("#key");
      browser.awaitTexts("h1", "This needs a key");
      browser.open("about:blank");
    }
  }

  @Test
  void publicReadsRequireKeyOnlyForPrivateViews() {
    sendEvents("{'type':'score','leaderboard':'open','user':'ana','value':5}");
    try (Gateway gateway = startAuthenticatedGateway(0, READ_KEY, true)) {
      browser.open("http://127.0.0.1:" + gateway.port());
      browser.awaitTexts(RANKING_ROWS, "1 coffee 7", "2 tea 3");
      browser.click("[data-key=old] h3 a");
      browser.awaitTextContaining("main", "Up 900");
      browser.awaitTexts(".thread .empty", "No replies yet.");
      browser.click("nav a[href='#/leaderboards']");
      browser.click("a[href*='leaderboard=open']");
      browser.awaitTexts("main label", "Find user");
      browser.awaitTexts(".leaderboard li", "1 ana 5");
      browser.click("nav a[href='#/boards']");
      browser.click("#hours-6");
      browser.awaitTextContaining("main", "Nothing in these hours.");
      browser.click("nav a[href='#/carts']");
      browser.awaitTexts("h1", "This needs a key");
      browser.click("nav a[href='#/health']");
      browser.awaitTexts("header [aria-current]", "Health");
      browser.awaitTexts("h1", "This needs a key");
      browser.pressKeys(READ_KEY, Keys.ENTER);
      browser.awaitTextContaining("td", "voting_closed");
      browser.open("about:blank");
    }
  }

  @Test
  void servesOnlyDashboardAssets() {
    for (String path : List.of("../openapi.yaml", "..%2FPages.class", "/main.js", "none.js", "")) {
      assertThat(pipeline.getClient().get("/assets/" + path).status()).as(path).isEqualTo(404);
    }
    var headers = pipeline.getClient().get("/").headers();
    assertThat(headers.get("Content-Security-Policy"))
        .contains("default-src 'none'", "require-trusted-types-for")
        .doesNotContain("unsafe");
    String etag = headers.get("ETag");
    assertThat(pipeline.getClient().get("/", "If-None-Match", etag).status()).isEqualTo(304);
  }

  @Test
  void supportsMobileViewportAndDarkScheme() {
    emulatePhone();
    browser.executeDevToolsCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    for (String view :
        List.of(
            "",
            "posts",
            "boards",
            "boards?hours=6",
            "leaderboards",
            "users?user=ana&other=cy",
            "carts?user=ana",
            "counters",
            "health")) {
      open("/#/" + view);
      browser.awaitTexts("[aria-busy]");
      assertNoHorizontalOverflow();
    }
    assertThat(browser.executeScript("return getComputedStyle(document.body).backgroundColor"))
        .isEqualTo("rgb(19, 17, 23)");
  }

  @Test
  void apiReferenceExecutesRequestAndShowsAllDigits() {
    open("/docs/");
    browser.click("#operations-counters-listCounters button");
    browser.click("button.execute");
    browser.awaitTextContaining(
        ".live-responses-table", "\"value\": 9223372036854775807", "\"value\": -9007199254740993");
  }
}
