package dev.fanfare.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Tests the boards view and its charts. */
class DashboardBoardsTest extends DashboardFixture {
  @Test
  void boardOpensOnLastDayAndRollsUp() {
    open("/#/boards");
    browser.awaitTexts(RANKING_ROWS, "1 coffee 7", "2 tea 3");
    browser.awaitTextContaining("h2", "Oct 22, 2019");
    browser.click("#days-3");
    browser.awaitTexts(RANKING_ROWS, "1 tea 93", "2 coffee 7");
    browser.click("#days-7");
    browser.awaitTexts(RANKING_ROWS, "1 <s>mate</s> 500", "2 tea 93", "3 coffee 7");
    browser.awaitTextContaining(".u-legend", "<s>mate</s>", "tea", "coffee", "all topics");
    browser.click("[aria-label='Day before']");
    browser.awaitTexts(RANKING_ROWS, "1 <s>mate</s> 500", "2 tea 90");
    browser.click("[data-key=tea] a");
    browser.awaitTexts(".definition-list div", "Rank 2", "Count 90");
    browser.focus("#date");
    browser.pressKeys(Keys.TAB, Keys.TAB, "2018", Keys.ENTER);
    browser.awaitTextContaining(".empty", "Go to Oct 22, 2019");
    assertThat(browser.getUrl()).contains("date=2018-10-21");
  }

  @Test
  void longListIsPaginated() {
    sendNumberedEvents("{'type':'click','board':'long','topic':'t%d','count':%<d}", 26);
    open("/#/boards?board=long");
    browser.awaitTextContaining(RANKING_ROWS, "1 t26 26");
    browser.click(".pager a");
    browser.awaitTexts(RANKING_ROWS, "26 t1 1");
    browser.awaitTexts(".pager a", "First page");
  }

  @Test
  void firstClickAfterTypingDateIsAppliedWithThatDate() {
    open("/#/boards?board=topics");
    browser.awaitTexts(RANKING_ROWS, "1 coffee 7", "2 tea 3");
    browser.focus("#date");
    browser.pressKeys(Keys.TAB, "21");
    browser.clickSlowly("#days-3");
    browser.awaitTexts(RANKING_ROWS, "1 tea 90");
    assertThat(browser.getUrl()).endsWith("board=topics&date=2019-10-21&days=3");
  }

  @Test
  void changingBoardRetainsDateAndDays() {
    open("/#/boards?board=hashtags&date=2019-10-21&days=3&topic=tea");
    browser.awaitTexts(RANKING_ROWS, "1 tea 1");
    browser.click("option[value=topics]");
    browser.awaitTexts(RANKING_ROWS, "1 tea 90");
    assertThat(browser.getUrl()).endsWith("board=topics&date=2019-10-21&days=3");
  }

  @Test
  void chartValuesAreReadByKeyboard() {
    open("/#/boards?board=topics&topic=tea");
    browser.awaitTextContaining(".details-first .u-legend", "tea");
    browser.focus(".details-first > :last-child .card-head a");
    browser.pressKeys(Keys.TAB);
    browser.awaitTexts(":focus .chart-values", "Oct 22 · tea: 3");
    browser.pressKeys(Keys.ARROW_LEFT, Keys.ARROW_LEFT);
    browser.awaitTexts(":focus .chart-values", "Oct 20 · tea: 50");
    browser.pressKeys(Keys.HOME, Keys.ARROW_RIGHT);
    browser.awaitTexts(":focus .chart-values", "Oct 18 · tea: 0");
  }

  @Test
  void tappedTopicsChartIsOnScreenOnPhoneAndBackRestoresScrollPosition() {
    sendNumberedEvents("{'type':'click','board':'tall','topic':'t%d','count':%<d}", 25);
    emulatePhone();
    open("/#/boards?board=tall");
    browser.awaitTextContaining(RANKING_ROWS, "25 t1 1");
    browser.awaitTexts("[aria-busy]");
    Object scrollY =
        browser.executeScript(
            "document.querySelector('[data-key=t1]').scrollIntoView({block: 'center'}); return scrollY");
    assertThat(((Number) scrollY).intValue()).isGreaterThan(500);
    browser.click("[data-key=t1] a");
    browser.awaitTexts(".definition-list div", "Rank 25", "Count 1");
    browser.awaitTexts("[aria-busy]");
    assertThat(
            browser.executeScript(
                "const box = document.querySelector('.u-over').getBoundingClientRect(); return box.top > 0 && box.bottom < innerHeight"))
        .isEqualTo(true);
    browser.navigateBack();
    browser.awaitTextContaining(".u-legend", "t25", "all topics");
    browser.awaitTextContaining(RANKING_ROWS, "25 t1 1");
    assertThat(browser.executeScript("return scrollY")).isEqualTo(scrollY);
  }

  @Test
  void linksBoardShowsUrls() {
    String shortLink = pipeline.getClient().getJson("/v1/posts/mid").at("/links/0/short").asText();
    assertThat(pipeline.getClient().get(shortLink).status()).isEqualTo(302);
    open("/#/boards?board=links");
    browser.awaitTexts(RANKING_ROWS, "1 https://example.com/a 1");
    browser.awaitTextContaining(".u-legend", "https://example.com/a");
  }

  @Test
  void boardShowsDistinctUsersAndHours() {
    Instant hour = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofHours(10));
    sendEvents(
        """
      {'type':'click','board':'visits','topic':'a','user':'ana','time':'%1$s','count':4}
      {'type':'click','board':'visits','topic':'a','user':'bo','time':'%1$s'}
      {'type':'click','board':'visits','topic':'b','user':'cy','time':'%2$s','count':2}
      """
            .formatted(hour, hour.minus(Duration.ofHours(1))));
    open("/#/boards?board=visits&days=3&topic=a");
    browser.awaitTexts(".summary", "7 in total · 3 distinct users");
    browser.awaitTexts(".definition-list div", "Rank 1", "Count 5", "Distinct users 2");
    browser.click("#hours-6");
    browser.awaitTextContaining(".empty", "Nothing in these hours.");
    browser.click("#hours-24");
    browser.awaitTexts(RANKING_ROWS, "1 a 5", "2 b 2");
    open("/#/boards?board=visits&hour=" + hour);
    browser.awaitTexts(RANKING_ROWS, "1 a 5");
    browser.click("[aria-label='Hour before']");
    browser.awaitTexts(RANKING_ROWS, "1 b 2");
    browser.awaitTextContaining(".u-legend", "b", "all topics");
  }
}
