package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.base.Splitter;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Someone at the console, in the headless Chromium on the PATH. Each step waits until the page allows it. */
final class Browser implements AutoCloseable {
    private static final String GRAPH = "const cy = document.querySelector('.graph')._cyreg.cy;";

    private final ChromeDriver driver;

    /** Skips the test if there is no Chromium, unless {@code topple.requireBrowser} is true. */
    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        "--window-size=1400,1000",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    private static File onPath(String... names) {
        List<String> folders = Splitter.on(File.pathSeparator).splitToList(System.getenv("PATH"));
        String missing = "Cannot test the console: there is no " + names[0] + " on the PATH. Install it.";
        return Stream.of(names)
                .flatMap(name -> folders.stream().map(folder -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst()
                .orElseGet(() -> {
                    if (Boolean.getBoolean("topple.requireBrowser")) {
                        throw new IllegalStateException(missing);
                    }
                    return abort(missing);
                });
    }

    /** In a new tab, which has no token. */
    void open(String url) {
        String old = driver.getWindowHandle();
        String fresh = driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
        driver.switchTo().window(old).close();
        driver.switchTo().window(fresh).get(url);
    }

    void reload() {
        driver.navigate().refresh();
    }

    /** The link, button or label whose text starts so. If a dialog is open, the one in it. */
    void click(String text) {
        eventually(() -> driver.findElement(control(text)).click());
    }

    /** As {@link #click}, by keyboard. */
    void press(String text) {
        eventually(() -> driver.findElement(control(text)).sendKeys(Keys.ENTER));
    }

    /** Says yes to the open dialog. */
    void confirm() {
        eventually(() ->
                driver.findElement(By.cssSelector("dialog button:last-child")).click());
    }

    boolean isEnabled(String text) {
        return driver.findElement(control(text)).isEnabled();
    }

    private static By control(String text) {
        return By.xpath("//*[self::a or self::button or self::label][ancestor::dialog or not(//dialog)]"
                + "[starts-with(normalize-space(), '" + text + "')]");
    }

    void type(String label, CharSequence... keys) {
        eventually(() -> driver.findElement(control(label))
                .findElement(By.tagName("input"))
                .sendKeys(keys));
    }

    /** With the mouse, on the node whose label starts so. */
    void clickInGraph(String label) {
        eventually(() -> {
            List<?> offset = (List<?>) script(GRAPH + """
                    const at = cy.nodes().filter(node => node.data('label').startsWith(arguments[0]))[0].renderedPosition();
                    return [at.x - cy.width() / 2, at.y - cy.height() / 2];""", label);
            new Actions(driver)
                    .moveToElement(
                            driver.findElement(By.className("graph")),
                            ((Number) offset.get(0)).intValue(),
                            ((Number) offset.get(1)).intValue())
                    .click()
                    .perform();
        });
    }

    void sees(String... texts) {
        eventually(() -> assertThat(text()).contains(texts));
    }

    void noLongerSees(String text) {
        eventually(() -> assertThat(text()).doesNotContain(text));
    }

    /** The labels of nodes, and the rules on edges. */
    void seesInGraph(String... labels) {
        eventually(() -> assertThat(graph()).contains(labels));
    }

    List<String> graph() {
        return ((List<?>) script(GRAPH + "return cy.elements().map(each => each.data('label') ?? each.data('rule'));"))
                .stream().map(String::valueOf).toList();
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Errors of scripts and breaches of the content security policy since the last call, less the API's refusals. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/v1/.* status of 4\\d\\d.*"))
                .toList();
    }

    private String text() {
        return (String) script("return document.body.innerText;");
    }

    private Object script(String script, Object... arguments) {
        return Objects.requireNonNull(driver.executeScript(script, arguments));
    }

    private static void eventually(ThrowingRunnable step) {
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
