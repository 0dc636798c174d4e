// Tests fine-tuning from the window: the Start card, the form, the preview of the records, the answers and the export.

#include "core/runs/series/run_data.h"
#include "tests/ui/hosts_fixture.h"
#include "ui/editor/form/learning_rate_curve.h"
#include "ui/editor/length_histogram.h"

#include <numeric>

namespace paceline {

class FineTuneTest : public HostsFixture {
    Q_OBJECT

    static QString trainers() { return qEnvironmentVariable("PACELINE_TEST_TRAINERS"); }

    /// Runs the tests' Python with the training libraries. Returns what it printed, with any error.
    static QString python(const QStringList& arguments) {
        QProcess process;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PYTHONPATH", trainers());
        process.setProcessEnvironment(environment);
        process.start(qEnvironmentVariable("PACELINE_PYTHON"), arguments);
        process.waitForFinished(timeoutMs);
        return process.readAllStandardOutput() + (process.exitCode() != 0 ? process.readAllStandardError() : "");
    }
    /// The path of a tiny `causal` model, or of a file of `chats`. Each is made only once.
    static QString tiny(const QString& kind, const QString& name) {
        const QString path = QDir::home().filePath(name);
        if (!QFileInfo::exists(path)) {
            python({QFileInfo(__FILE__).dir().filePath("../support/tiny_models.py"), kind, path});
        }
        return path;
    }

    ConfigurePage& page() { return *window_->findChild<ConfigurePage*>(); }
    void setYaml(const QString& text) {
        page().document().edit([&](const QString&) { return text; });
    }
    /// Types a prompt into the line of the list that has this index.
    void typePrompt(qsizetype index, const QString& prompt) {
        page().reveal("workload.fine_tune.prompts");
        fill(QString("workload.fine_tune.prompts#%1").arg(index), prompt + "\r");
    }
    QString previewState() { return child("recordsState").isVisible() ? child<QLabel>("recordsState").text() : ""; }
    /// The tests can't download the libraries, so the run file names their folder.
    void allowPreviewWithTheTestsLibraries() {
        page().document().setUserValue({"workload", "runtime", "env", "PYTHONPATH"}, trainers());
        QTRY_VERIFY(previewState().contains("environment variables"));
        click("recordsAction");
    }
    /// The preview's text that has the format which `isMarked` looks for.
    QString markedText(bool (QTextCharFormat::*isMarked)() const) {
        QString text;
        const QTextDocument& document = *child<QPlainTextEdit>("recordTokens").document();
        for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
            for (const QTextLayout::FormatRange& range : block.textFormats()) {
                text += (range.format.*isMarked)() ? block.text().mid(range.start, range.length) : QString();
            }
        }
        return text;
    }
    void exportInto(const QString& folder, const char* menuButton, const char* entry) {
        QMenu& menu = *child<QPushButton>(menuButton).menu();
        Q_EMIT menu.aboutToShow();
        auto* action = menu.findChild<QAction*>(entry);
        QVERIFY(action->isVisible() && action->isEnabled());
        chooseFolderAfter(folder, [action] { action->trigger(); });
    }

    void chooseFolderAfter(const QString& folder, const std::function<void()>& openDialog) {
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QTimer answer;
        connect(&answer, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(folder);
                dialog->accept();
            }
        });
        answer.start(20);
        openDialog();
    }

private Q_SLOTS:
    void aNewUserGetsFromTheStartCardToAnAdapterThatPeftOpens() {
        const LoopbackSshd sshd;
        const QString model = tiny("causal", "tiny-model");
        reopen();
        click("fineTuneTemplate");
        QVERIFY(!child("createProject").isEnabled());
        fill("pretrainedModel", model);
        fill("dataFile", tiny("chats", "pirate.jsonl"));
        click("createAndPreview");
        QVERIFY2(page().config().problems.isEmpty(), qPrintable(yaml()));
        QTRY_COMPARE(child<QPushButton>("recordsAction").text(), "Install");
        allowPreviewWithTheTestsLibraries();
        QTRY_VERIFY2_WITH_TIMEOUT(child("recordTokens").isVisible(), qPrintable(previewState()), timeoutMs);
        QVERIFY(child<QLabel>("recordsSummary").text().startsWith("Records: 200 · chats"));
        const QString trained = markedText(&QTextCharFormat::fontUnderline);
        QVERIFY2(trained.startsWith("Ahoy, matey!") && !trained.contains("user"), qPrintable(trained));

        typePrompt(0, "What is rain, please?");
        type("workload.fine_tune.max_new_tokens", "8");
        type("training.lr", "0.01");
        click("hosts");
        addFirstAliasOf(sshd.config());
        press("attic", "cpu");
        click("launchOnHosts");
        QTRY_VERIFY_WITH_TIMEOUT(state() == "Finished" || state() == "Failed", 2 * timeoutMs);
        QVERIFY2(state() == "Finished", qPrintable(bannerText("runNotice")));
        const RunDirectory run = knownRuns().front();
        const RunData data = RunData::load(run);
        QCOMPARE(data.state().hosts.size(), size_t{2});
        QCOMPARE(child("chart0").accessibleName(), "Token throughput");

        auto& tabs = child<QTabWidget>("detailTabs");
        tabs.setCurrentWidget(&child("mediaPane"));
        QCOMPARE(tabs.tabText(tabs.currentIndex()), "Answers");
        const QAbstractItemModel& answers = *child<QTableView>("mediaGrid").model();
        QCOMPARE(answers.rowCount(), 4); // They are from before the first step, and from the end of each epoch.
        QCOMPARE(answers.headerData(0, Qt::Horizontal).toString(), "What is rain, please?");
        QVERIFY(!answers.index(0, 0).data().toString().startsWith("Ahoy"));
        QVERIFY2(answers.index(3, 0).data().toString().startsWith("Ahoy"),
                 qPrintable(answers.index(3, 0).data().toString()));

        const QTemporaryDir exported;
        const QString adapter = exported.filePath(run.folderName() + "-adapter");
        QDir().mkpath(adapter);
        writeFile(adapter + "/notes.txt", "mine");
        QTRY_COMPARE(bannerText("runNotice"), "The model is trained.");
        chooseFolderAfter(exported.path(),
                          [&] { child("runNotice").findChild<QPushButton*>("bannerAction")->click(); });
        QTRY_VERIFY(bannerText("actionOutcome").contains("holds other files"));
        child("actionOutcome").findChild<QPushButton*>("bannerAction")->click();
        QTRY_VERIFY2_WITH_TIMEOUT(bannerText("actionOutcome").startsWith("Wrote the adapter"),
                                  qPrintable(bannerText("actionOutcome")), timeoutMs);
        QCOMPARE(readFile(adapter + "/notes.txt"), "mine");
        const QString answer = python({"-c", R"(import sys, peft, transformers
tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[1])
model = peft.PeftModel.from_pretrained(transformers.AutoModelForCausalLM.from_pretrained(sys.argv[1]), sys.argv[2])
chat = [{"role": "user", "content": "What is snow?"}]
prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
print(tokenizer.decode(model.generate(**prompt, max_new_tokens=8)[0])))",
                                       model, adapter});
        QVERIFY2(answer.contains("Ahoy"), qPrintable(answer));

        click("runs");
        QTRY_COMPARE(child<QTableView>("runTable").model()->rowCount(), 1);
        child<QTableView>("runTable").selectRow(0);
        QTRY_VERIFY(child("exportRun").isVisible());
        exportInto(exported.path(), "exportRun", "exportMerged");
        child("runExportOutcome").findChild<QPushButton*>("bannerAction")->click();
        QTRY_COMPARE(bannerText("runExportOutcome"), "The export was cancelled.");
        QVERIFY(!QFileInfo::exists(exported.filePath(run.folderName() + "-merged")));
        exportInto(exported.path(), "exportRun", "exportBestMerged");
        QTRY_VERIFY2_WITH_TIMEOUT(bannerText("runExportOutcome").startsWith("Wrote the model"),
                                  qPrintable(bannerText("runExportOutcome")), timeoutMs);
        QVERIFY(QFileInfo::exists(exported.filePath(run.folderName() + "-best-merged/model.safetensors")));
    }

    void launchInstallsTheBundledPackagesButNoneThatTheRunFileAdds_data() {
        QTest::addColumn<QString>("requirements");
        QTest::addColumn<QString>("notice");
        // The tests can't download, so pip's refusal shows that it was run.
        QTest::newRow("bundled") << "[]" << "No matching distribution";
        QTest::newRow("added") << "[no-such-package]" << "lacks these packages";
    }

    void launchInstallsTheBundledPackagesButNoneThatTheRunFileAdds() {
        QFETCH(const QString, requirements);
        QFETCH(const QString, notice);
        setYaml(QString("workload:\n  fine_tune: {model: %1}\n  dataset: {root: %2}\n"
                        "  runtime: {requirements: %3, env: {PIP_NO_INDEX: 1, PIP_FIND_LINKS: %1}}\n")
                    .arg(tiny("causal", "tiny-model"), tiny("chats", "pirate.jsonl"), requirements));
        click("hosts");
        click("launchOnHosts");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Failed", timeoutMs);
        QTRY_VERIFY2(bannerText("runNotice").contains(notice), qPrintable(bannerText("runNotice")));
    }

    void thePreviewFollowsEditsAndNamesABadRecord() {
        const QString data = QDir::home().filePath("few.jsonl");
        const QByteArray good = R"({"prompt": "<b>Say</b> it:", "completion": " one two three four five six seven"})";
        writeFile(data, good + "\n{\"prompt\": \n");
        setYaml("workload:\n  fine_tune:\n    model: " + tiny("causal", "tiny-model") + "\n");
        page().reveal("workload.dataset.root");
        QTRY_VERIFY(previewState().startsWith("Name the data's file"));
        type("workload.dataset.root", "few.jsonl");
        allowPreviewWithTheTestsLibraries();
        QTRY_VERIFY2_WITH_TIMEOUT(previewState().contains("few.jsonl:2"), qPrintable(previewState()), timeoutMs);

        writeFile(data, good + "\n" + R"({"prompt": "a", "completion": "b"})");
        click("recordsAction");
        QTRY_VERIFY2_WITH_TIMEOUT(child("recordTokens").isVisible(), qPrintable(previewState()), timeoutMs);
        QVERIFY(child<QPlainTextEdit>("recordTokens").toPlainText().contains("<b>Say</b> it: one two"));
        QVERIFY(child("lengthHistogram").accessibleDescription().endsWith("Cut short: 0 of 2"));
        QCOMPARE(markedText(&QTextCharFormat::fontStrikeOut), "");
        type("workload.fine_tune.max_length", "20");
        QTRY_VERIFY_WITH_TIMEOUT(child("lengthHistogram").accessibleDescription().endsWith("1 of 2"), timeoutMs);
        QVERIFY(markedText(&QTextCharFormat::fontStrikeOut).contains("seven"));

        page().document().setUserValue({"workload", "fine_tune", "trust_remote_code"}, "true");
        QTRY_VERIFY(previewState().contains("the code that comes with"));
    }

    void theFormHasAFineTunesOwnDefaultsAndNothingThatDoesNotApply() {
        setYaml("workload:\n  model:\n    layers: [{type: flatten}]\ntraining: {steps: 100}\n");
        page().reveal("workload");
        click("is_fine_tune");
        QVERIFY(yaml().contains("fine_tune") && !yaml().contains("layers"));
        const auto& tabs = child<QTabBar>("formTabs");
        for (int tab = 0; tab < tabs.count(); ++tab) {
            QCOMPARE(tabs.isTabVisible(tab), tabs.tabText(tab) != "Model parallel");
        }
        const auto& curve = child<LearningRateCurve>("rateCurve");
        QCOMPARE(child<QLineEdit>("training.lr").placeholderText().toDouble(), 2e-4);
        QCOMPARE(child<QLineEdit>("training.global_batch_size").placeholderText(), "16");
        QCOMPARE(curve.learningRateAt(51), 0.0001);
        QCOMPARE(child<QLineEdit>("output.dir").placeholderText(), "runs");
        click("is_full");
        QCOMPARE(child<QLineEdit>("training.lr").placeholderText().toDouble(), 2e-5);
        QVERIFY(!child("workload.fine_tune.rank").isVisible());
        type("training.lr", "0.001");
        QVERIFY(child<QLabel>("training.lr.help").text().contains("Default: 2e-05"));

        page().reveal("ddp.partition_ratios");
        click("is_fixed");
        QCOMPARE(page().config().settings.ddp.progressive, std::optional(false));

        const QStringList prompts = {"Hello, who are you?", "no", "[a]: 1,5 # b"};
        for (qsizetype index = 0; index < prompts.size(); ++index) {
            typePrompt(index, prompts[index]);
        }
        QCOMPARE(page().config().settings.workload.fineTune.prompts, prompts);
    }

    void theStartFormSaysWhatIsWrongBeforeItWritesAnything() {
        const QTemporaryDir folder;
        writeFile(folder.filePath("my chats.jsonl"), "{}");
        window_->open(folder.filePath("my chats.jsonl"));
        QVERIFY(child("dataFile").isVisible());
        const auto isRefusedWith = [this](const char* words) {
            return !child("createAndPreview").isEnabled() && child<QLabel>("projectVerdict").text().contains(words);
        };
        fill("pretrainedModel", folder.path());
        QVERIFY(isRefusedWith("has no config.json"));
        fill("pretrainedModel", "https://huggingface.co/some/model");
        fill("dataFile", folder.filePath("absent.jsonl"));
        QVERIFY(isRefusedWith("There is no data"));
        fill("projectFolder", folder.path());
        fill("dataFile", folder.path());
        QVERIFY(isRefusedWith("part of the data"));
        fill("dataFile", folder.filePath("my chats.jsonl"));
        click("createProject");
        QCOMPARE(page().config().path, folder.filePath("my-chats.yaml"));
        QCOMPARE(page().config().settings.workload.fineTune.model, "some/model");
        QVERIFY2(yaml().contains("root: my chats.jsonl"), qPrintable(yaml()));
    }

    void theHistogramCountsEachRecordOnceAndOnTheRightSideOfTheLimit() {
        Chance chance;
        for (int trial = 0; trial < 500; ++trial) {
            const int64_t usual = chance.oneOf(std::array{1, 30, 3000});
            const int64_t limit = chance.from(2, 2 * usual + 2);
            std::vector<int64_t> lengths(static_cast<size_t>(chance.from(1, 300)));
            std::ranges::generate(lengths, [&] { return chance.from(1, usual); });
            lengths.front() = chance.oneOf(std::array<int64_t, 3>{0, limit + 1, 1'000'000});
            const LengthBins bins(lengths, limit);
            QVERIFY(bins.counts.size() <= 49);
            QCOMPARE(std::reduce(bins.counts.begin(), bins.counts.end()), std::ssize(lengths));
            int64_t beyondLimit = 0;
            for (size_t bin = 0; bin < bins.counts.size(); ++bin) {
                beyondLimit += bins.startOf(bin) >= limit ? bins.counts[bin] : 0;
            }
            QCOMPARE(beyondLimit, std::ranges::count_if(lengths, [&](int64_t length) { return length > limit; }));
        }
    }
};

const bool hasFineTuneTest = registerTest<FineTuneTest>();

} // namespace paceline

#include "fine_tune_test.moc"
