#include "tests/ui/window_fixture.h"

namespace paceline {

class RunsTest : public WindowFixture {
    Q_OBJECT

private Q_SLOTS:
    void aFailedRunSaysWhyAndIsListed() {
        type("cluster.hosts[0].python", "/nowhere/python");
        click("launch");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Failed", patience);
        QVERIFY(bannerText("runNotice").startsWith("Host here: There is no interpreter at /nowhere/python"));
        click("runs");
        QTRY_VERIFY(the<QTableWidget>("runTable").rowCount() > 0 &&
                    the<QTableWidget>("runTable").item(0, 1)->text() == "Failed");
        click("openRun");
        QTRY_VERIFY(the("runNotice").isVisible());
    }
};

const bool hasRunsTest = registerTest<RunsTest>();

} // namespace paceline

#include "runs_test.moc"
