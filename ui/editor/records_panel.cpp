#include "ui/editor/records_panel.h"

#include "core/hosts/models/fine_tune_preview.h"
#include "core/hosts/models/this_machine.h"
#include "core/hosts/requirements.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/editor/form/form_notes.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/editor/length_histogram.h"
#include "ui/editor/token_view.h"
#include "ui/figures/media_content.h"
#include "ui/widgets/form_parts.h"

#include <QStackedWidget>

namespace paceline {
namespace {

const QStringList keysThatAffectRecords = {"workload.fine_tune.model",
                                           "workload.fine_tune.revision",
                                           "workload.fine_tune.task",
                                           "workload.fine_tune.max_length",
                                           "workload.fine_tune.text_column",
                                           "workload.fine_tune.label_column",
                                           "workload.fine_tune.chat_template",
                                           "workload.fine_tune.trust_remote_code",
                                           "workload.dataset.root",
                                           "workload.dataset.validation_fraction",
                                           "workload.runtime.requirements",
                                           "training.seed"};

} // namespace

RecordsPanel::RecordsPanel(RunDocument& document, const Theme& theme)
    : document_(document), summary_(new ElidedLabel("muted")),
      rereadButton_(makeButton(tr("Read again"), "rereadRecords", "link")), body_(new QStackedWidget),
      stateText_(makeParagraph({}, "notice")), stateButton_(makeButton({}, "recordsAction")), views_(new QWidget),
      tokens_(new TokenView(theme)), histogram_(new LengthHistogram(theme)), notes_(makeFormNote("recordsNotes")),
      task_(this) {
    summary_->setObjectName("recordsSummary");
    auto* viewsLayout = new QVBoxLayout(views_);
    viewsLayout->setContentsMargins({});
    viewsLayout->setSpacing(8);
    viewsLayout->addWidget(tokens_, 1);
    viewsLayout->addWidget(histogram_);
    body_->addWidget(makeStateBox());
    body_->addWidget(views_);
    body_->setFixedHeight(328);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 12, 0, 0);
    layout->setSpacing(8);
    layout->addLayout(makeRow({makeLabel(tr("Preview"), "heading"), summary_}, {rereadButton_}));
    layout->addWidget(body_);
    layout->addWidget(notes_);

    startDelay_.setSingleShot(true);
    startDelay_.setInterval(std::chrono::milliseconds(300));
    connect(&startDelay_, &QTimer::timeout, this, &RecordsPanel::start);
    connect(rereadButton_, &QPushButton::clicked, this, [this] {
        previewedSettings_ = {};
        document_.check(); // Validation looks for the files too, and then has this panel refreshed.
    });
}

QWidget* RecordsPanel::makeStateBox() {
    stateText_->setObjectName("recordsState");
    stateText_->setAlignment(Qt::AlignCenter);
    stateText_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* box = new QWidget;
    box->setProperty("role", "inspector");
    auto* layout = new QVBoxLayout(box);
    layout->setContentsMargins(32, 16, 32, 16);
    layout->setSpacing(12);
    layout->addStretch();
    layout->addWidget(stateText_);
    layout->addWidget(stateButton_, 0, Qt::AlignHCenter);
    layout->addStretch();
    // The action may replace itself, so a copy of it runs.
    connect(stateButton_, &QPushButton::clicked, this, [this] {
        const std::function<void()> action = stateAction_;
        action();
    });
    return box;
}

bool RecordsPanel::refresh() {
    const bool isFineTune = traitsOf(workloadKindInText(document_.config())).hasPretrainedModel;
    setVisible(isFineTune);
    if (isFineTune) {
        startIfOutdated();
    } else {
        startDelay_.stop();
        task_.abandon();
        previewedSettings_ = {};
    }
    return isFineTune;
}

void RecordsPanel::showEvent(QShowEvent* /*event*/) {
    startIfOutdated();
}

std::optional<Problem> RecordsPanel::blockingProblem() const {
    for (const Problem& problem : document_.config().problems) {
        if (!problem.warning && (problem.key == "workload" || keysThatAffectRecords.contains(problem.key))) {
            return problem;
        }
    }
    return std::nullopt;
}

QJsonArray RecordsPanel::settingsThatMatter() const {
    const std::optional<Problem> problem = blockingProblem();
    QJsonArray values = {document_.config().path, problem ? wording(problem->message) : QString()};
    values.append(codeSettings());
    values.append(thisMachineIn(document_.config().settings).dataRoot);
    for (const QString& key : keysThatAffectRecords) {
        values.append(valueAt(document_.config().settings.json, key));
    }
    return values;
}

QJsonArray RecordsPanel::codeSettings() const {
    const Settings& settings = document_.config().settings;
    const FineTuneSettings& fineTune = settings.workload.fineTune;
    const HostSpec thisMachine = thisMachineIn(settings);
    return {document_.config().path, thisMachine.python, toJsonValue(thisMachine.env),
            toJsonValue(settings.workload.runtime.env),
            fineTune.trustRemoteCode ? fineTune.model + "@" + fineTune.revision : QString()};
}

QString RecordsPanel::codeWarning() const {
    const Settings& settings = document_.config().settings;
    const HostSpec thisMachine = thisMachineIn(settings);
    if (settings.workload.fineTune.trustRemoteCode) {
        return tr("A preview runs the code that comes with %1 on this machine.").arg(settings.workload.fineTune.model);
    }
    if (!thisMachine.python.isEmpty() || !thisMachine.env.empty() || !settings.workload.runtime.env.empty()) {
        return tr(
            "A preview runs on this machine, with the Python and the environment variables that the run file names.");
    }
    return {};
}

void RecordsPanel::startIfOutdated() {
    const QJsonArray settings = settingsThatMatter();
    if (!isVisible() || settings == previewedSettings_) {
        return;
    }
    const bool isAnotherFile = previewedSettings_.isEmpty() || previewedSettings_.first() != settings.first();
    previewedSettings_ = settings;
    task_.abandon();
    if (isAnotherFile) {
        body_->setCurrentIndex(0);
    }
    showActivity(tr("Reading the records…"));
    startDelay_.start();
}

void RecordsPanel::start() {
    const Settings& settings = document_.config().settings;
    if (settings.workload.dataset.root.isEmpty() && thisMachineIn(settings).dataRoot.isEmpty()) {
        showState(tr("Name the data's file on this machine to see its records as the model will."), {});
        return;
    }
    if (const std::optional<Problem> problem = blockingProblem()) {
        showState(tr("%1: %2").arg(problem->key, wording(problem->message)), {});
        return;
    }
    // Looking at a run file must never be enough to run someone else's code.
    if (const QString warning = codeWarning(); !warning.isEmpty() && codeSettings() != allowedCodeSettings_) {
        showState(warning, {}, tr("Allow it, and preview"), [this] {
            allowedCodeSettings_ = codeSettings();
            start();
        });
        return;
    }
    const bool installs = allowedPackages_ == previewRequirementsOf(settings);
    showActivity(tr("Reading the records…"));
    // The work may outlive this panel, so it shares the ownership of its result.
    const auto preview = std::make_shared<RecordsPreview>();
    const auto work = [this, settings, preview, installs](DetachedTask::Context& context) {
        *preview = previewRecords(settings, {.cancelled = context.cancelled}, installs, [&](const Message& activity) {
            context.post([this, activity] { showActivity(wording(activity) + "…"); });
        });
    };
    task_.start(work, [this, preview](const std::optional<Message>& failure) {
        if (failure) {
            showFailure(*failure);
        } else {
            display(*preview);
        }
    });
}

/// An earlier preview stays in view until the new one is there.
void RecordsPanel::showActivity(const QString& text) {
    if (body_->currentWidget() == views_) {
        summary_->setText(text);
        return;
    }
    showState(text, {}, tr("Cancel"), [this] {
        startDelay_.stop();
        task_.abandon();
        showState(tr("The preview was cancelled."), {}, tr("Read again"), [this] { start(); });
    });
}

void RecordsPanel::showFailure(const Message& reason) {
    const QStringList packages = previewRequirementsOf(document_.config().settings);
    if (reason.code == "packages_missing" && packages != allowedPackages_) {
        const QString text = tr("The preview needs these packages, which can go into Paceline's own folder: %1");
        showState(text.arg(packages.join(", ")), {}, tr("Install"), [this, packages] {
            allowedPackages_ = packages;
            start();
        });
    } else {
        showState(wording(reason), "danger", tr("Read again"), [this] { rereadButton_->click(); });
    }
}

void RecordsPanel::showState(const QString& sentence, const QString& tone, const QString& actionText,
                             std::function<void()> action) {
    constexpr qsizetype maxLength = 1000;
    stateText_->setText(withVisibleControls(sentence.left(maxLength)).simplified());
    setTone(stateText_, tone);
    stateAction_ = std::move(action);
    stateButton_->setText(actionText);
    stateButton_->setVisible(static_cast<bool>(stateAction_));
    body_->setCurrentIndex(0);
    summary_->clear();
    rereadButton_->hide();
    notes_->hide();
}

void RecordsPanel::display(const RecordsPreview& preview) {
    tokens_->display(preview.records);
    histogram_->display(preview.lengths, preview.maxLength);
    summary_->setText(summaryOf(preview));
    summary_->setToolTip(plainToolTip(summary_->text()));
    QStringList notes;
    for (const Message& note : preview.notes) {
        notes << withVisibleControls(wording(note)).simplified();
    }
    const auto isWarning = [](const Message& note) { return note.code != "data_note"; };
    notes_->setText(notes.join(' '));
    notes_->setVisible(!notes.isEmpty());
    setTone(notes_, std::ranges::any_of(preview.notes, isWarning) ? "warning" : "");
    rereadButton_->show();
    body_->setCurrentWidget(views_);
}

QString RecordsPanel::summaryOf(const RecordsPreview& preview) {
    constexpr qsizetype maxListedLabels = 20;
    const QMap<QString, QString> formatNames = {{"messages", tr("chats")},
                                                {"sharegpt", tr("ShareGPT chats")},
                                                {"prompt_completion", tr("prompts and completions")},
                                                {"alpaca", tr("Alpaca instructions")},
                                                {"text", tr("plain text")},
                                                {"classification", tr("labelled texts")}};
    QStringList facts = {tr("Records: %1").arg(countText(preview.recordCount)),
                         formatNames.value(preview.format, preview.format)};
    if (std::ssize(preview.lengths) < preview.recordCount) {
        facts << tr("the first %1 are measured").arg(countText(preview.lengths.size()));
    }
    if (!preview.labels.isEmpty()) {
        const QString labels = withVisibleControls(preview.labels.mid(0, maxListedLabels).join(", "));
        facts << tr("%1 classes: %2").arg(countText(preview.labels.size()), labels);
    }
    return facts.join(" · ");
}

} // namespace paceline
