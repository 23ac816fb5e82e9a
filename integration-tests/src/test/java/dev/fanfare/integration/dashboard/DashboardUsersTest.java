package dev.fanfare.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Tests the views of users, carts, leaderboards and lotteries. */
class DashboardUsersTest extends DashboardFixture {
  @Test
  void userViewShowsTimelineRelationsAndCart() {
    open("/#/users?user=ana&other=cy");
    browser.awaitTexts(TITLES, "Middle", "Oldest");
    browser.awaitTextContaining(
        "main",
        "0 followers · 1 following · 1 post · 900 karma",
        "tent × 2",
        "cy 1 mutual",
        "ana follows cy no",
        "Both follow bo",
        "ana reaches cy via bo");
    browser.awaitTexts(".post p a", "@ana", "#Tea", "https://example.com/a");
    browser.click("#list-following");
    browser.awaitTextContaining(".card:has(.tabs) .definition-list", "bo");
  }

  @Test
  void lotteryViewShowsWinnersAndSeed() {
    open("/#/lotteries?lottery=raffle");
    browser.awaitTexts(".winners li", "cy");
    browser.awaitTextContaining("main", "Draw first", "Seed lucky");
    open("/#/lotteries?lottery=none");
    browser.awaitTexts(".empty", "There is no lottery \"none\".");
  }

  @Test
  void pastedNameIsTrimmedAndWhiteSpaceInUrlIsExplained() {
    open("/#/users");
    browser.awaitTexts("h1", "Users");
    browser.click("#user");
    browser.pressKeys("ana ", Keys.ENTER);
    browser.awaitTexts(TITLES, "Middle", "Oldest");
    assertThat(browser.getUrl()).endsWith("user=ana");
    open("/#/users?user=ana+");
    browser.awaitTextContaining(".error-message", "white space", "“ana”");
  }

  @Test
  void notificationsShowPostsAndUnreadState() {
    sendEvents(
        """
      {'type':'post','user':'flo','post':'flo-1','reply_to':'absent','title':'<i>Mine</i>','time':'2019-01-01'}
      {'type':'follow','user':'gus','target':'flo','time':'2019-01-02'}
      {'type':'notifications.read','user':'flo','time':'2019-01-03'}
      """);
    sendNumberedEvents("{'type':'like','user':'fan%d','post':'flo-1','time':'2019-02-0%<d'}", 5);
    emulatePhone();
    open("/#/users?user=flo&list=notifications");
    browser.awaitTexts(
        ".activity li > :first-child",
        "fan5 , fan4 , fan3 and 2 others liked <i>Mine</i>",
        "gus started following");
    browser.awaitTextContaining("main", "1 unread");
    browser.awaitTexts(".activity li:first-child .unread", "unread");
    browser.awaitTexts(".activity li:last-child .unread");
    assertNoHorizontalOverflow();
    open("/#/users?user=fan1&list=likes");
    browser.awaitTexts(".activity a", "<i>Mine</i>");
  }

  @Test
  void cartsAreListedAndFilteredByIdleTime() {
    sendEvents(
        "{'type':'cart.set','user':'<b>idle</b>','item':'<i>map</i>','quantity':3,'time':'2019-01-01'}");
    open("/#/carts");
    browser.awaitTexts("td:first-child", "<b>idle</b>", "ana");
    browser.click("#idle-day");
    browser.awaitTexts("td:first-child", "<b>idle</b>");
    browser.click("td a");
    browser.awaitTexts(".definition-list div", "<i>map</i> × 3");
  }

  @Test
  void leaderboardSharesRanksFindsUserAndFiltersByFollows() {
    sendNumberedEvents(
        "{'type':'score','leaderboard':'<b>race</b>','keep':'min','user':'r%d','value':%<d}", 60);
    sendEvents(
        """
      {'type':'score','leaderboard':'<b>race</b>','keep':'min','user':'tied','value':1}
      {'type':'follow','user':'r50','target':'r7'}
      """);
    open("/#/leaderboards");
    browser.click("a[href*='keep=min']");
    browser.awaitTexts("h1", "Leaderboard <b>race</b>");
    browser.awaitTextContaining(".leaderboard li", "1 tied 1", "1 r1 1", "3 r2 2");
    browser.focus("#around");
    browser.pressKeys("r40", Keys.ENTER);
    browser.awaitTexts(".leaderboard [aria-current]", "41 r40 40");
    browser.click(".pager a");
    browser.awaitTextContaining(".leaderboard li", "61 r60 60");
    open("/#/leaderboards?leaderboard=%3Cb%3Erace%3C/b%3E&keep=min&followed_by=r50");
    browser.awaitTexts(".leaderboard li", "1 r7 7", "2 r50 50");
  }

  @Test
  void everyDrawAndWinnerIsReachable() {
    sendNumberedEvents("{'type':'lottery.enter','lottery':'large','user':'entrant%d'}", 101);
    sendEvents("{'type':'lottery.draw','lottery':'large','id':'oldest','winners':101}");
    sendNumberedEvents("{'type':'lottery.draw','lottery':'large','id':'d%d','repeat':true}", 24);
    open("/#/lotteries?lottery=large");
    browser.awaitTextContaining("main", "Draw d24", "exclude the winners of earlier draws");
    browser.click(".pager a");
    browser.awaitTexts("h2", "Draw oldest");
    browser.click("a[href*='draw=oldest']");
    browser.awaitTextContaining("main", "101 winners · All draws");
    browser.click(".pager a");
    String lastWinner =
        pipeline.getClient().getJson("/v1/lotteries/large").at("/draws/0/winners/100").asText();
    browser.awaitTexts(".winners [value='101']", lastWinner);
    sendEvents("{'type':'user.erase','user':'%s'}".formatted(lastWinner));
    browser.awaitTexts(".winners li", "Removed user");
  }
}
