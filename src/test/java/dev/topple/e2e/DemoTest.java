package dev.topple.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DemoTest {
    @Test
    void printsTheCascadeWithNoLogNoise() {
        try (ToppleProcess demo = ToppleProcess.start(List.of("demo"))) {
            assertThat(demo.awaitExit()).as(demo.output()).isZero();
            assertThat(demo.output())
                    .contains(
                            "hive_db sales@primary",
                            "trino_table lake.sales.orders@trino  (propagateDelete)",
                            "hive_process fill_customers@primary  (managed)",
                            "19 entities")
                    .doesNotContain("marts", "WARN", "INFO", "Exception");
        }
    }
}
