package dev.fanfare.integration.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import dev.fanfare.embedded.ExecutableFinder;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium, located through PATH or the CHROMIUM and CHROMEDRIVER variables. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;

  /** Starts a browser that saves downloads in {@code downloadDirectory}. */
  Browser(Path downloadDirectory) {
    ChromeOptions options = new ChromeOptions().setBinary(findExecutable("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1280,900");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs", Map.of("download.default_directory", downloadDirectory.toString()));
    var service =
        new ChromeDriverService.Builder().usingDriverExecutable(findExecutable("chromedriver"));
    driver = new ChromeDriver(service.build(), options);
    executeDevToolsCommand("Emulation.setLocaleOverride", Map.of("locale", "en-US"));
  }

  private static File findExecutable(String name) {
    String variable = name.toUpperCase(Locale.ROOT);
    return ExecutableFinder.findExecutable(System.getenv().getOrDefault(variable, name))
        .orElseThrow(
            () ->
                new IllegalStateException(
                    name + " not found; run scripts/test, or set " + variable))
        .toFile();
  }

  void open(String url) {
    driver.get(url);
  }

  String getUrl() {
    return driver.getCurrentUrl();
  }

  void navigateBack() {
    driver.navigate().back();
  }

  void reload() {
    driver.navigate().refresh();
  }

  Object executeScript(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  void executeDevToolsCommand(String command, Map<String, Object> parameters) {
    driver.executeCdpCommand(command, parameters);
  }

  List<String> getTexts(String selector) {
    Object texts =
        executeScript(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector);
    return ((List<?>) texts)
        .stream().map(text -> text.toString().strip().replaceAll("\\s+", " ")).toList();
  }

  /** Waits until the elements that match {@code selector} have exactly {@code texts}. */
  void awaitTexts(String selector, String... texts) {
    awaitAssertion(() -> assertThat(getTexts(selector)).as(selector).containsExactly(texts));
  }

  /**
   * Waits until the joined text of the elements that match {@code selector} contains {@code parts}.
   */
  void awaitTextContaining(String selector, String... parts) {
    awaitAssertion(
        () -> assertThat(String.join(" ", getTexts(selector))).as(selector).contains(parts));
  }

  void click(String selector) {
    awaitAssertion(() -> driver.findElement(By.cssSelector(selector)).click());
  }

  /** Clicks with a delay between press and release, in which the page can change. */
  void clickSlowly(String selector) {
    new Actions(driver)
        .clickAndHold(driver.findElement(By.cssSelector(selector)))
        .pause(Duration.ofMillis(150))
        .release()
        .perform();
  }

  void focus(String selector) {
    executeScript("document.querySelector(arguments[0]).focus()", selector);
  }

  void pressKeys(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /**
   * Returns the console errors since the last call, except API error statuses that the tests
   * provoke.
   */
  List<String> drainConsoleErrors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches(".*/v1/.* status of (400|401|404|503) .*"))
        .toList();
  }

  static void awaitAssertion(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(assertion);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
