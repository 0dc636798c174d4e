#include "ui/monitor/log_pane.h"

#include "core/support/number_text.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>

#include <numeric>

namespace paceline {
namespace {

constexpr qint64 maxShownLogMatches = 1000;

/// Reads the last lines of each rank's log. The ranks share a budget of 64 KiB.
std::vector<LogLine> readLastLogLines(const RunDirectory& run, int attempt, const QList<int>& ranks) {
    constexpr qint64 budgetBytes = 64 << 10;
    std::vector<LogLine> lines;
    for (const int rank : ranks) {
        const QString tail = logTail(run.rankFile(attempt, rank, "log"), budgetBytes / ranks.size());
        for (const QString& line : tail.split('\n', Qt::SkipEmptyParts)) {
            // A progress bar redraws its line after a carriage return, and only its last state is shown.
            const QString lastState = line.section('\r', -1, -1, QString::SectionSkipEmpty);
            lines.push_back({.attempt = attempt, .rank = rank, .text = lastState});
        }
    }
    return lines;
}

} // namespace

LogPane::LogPane(const Theme& theme)
    : theme_(theme), rankChoice_(new QComboBox), search_(new QLineEdit), matchCount_(makeLabel({}, "muted")),
      log_(new QPlainTextEdit) {
    setAccessibleName(tr("Logs"));
    log_->setObjectName("log");
    log_->setAccessibleName(tr("Logs"));
    log_->setReadOnly(true);
    log_->setFont(fixedFont());
    log_->setMinimumHeight(40);
    rankChoice_->setObjectName("logRank");
    rankChoice_->setAccessibleName(tr("The rank whose log is shown"));
    rankChoice_->addItem(tr("All ranks"));
    search_->setObjectName("logSearch");
    search_->setAccessibleName(tr("Search the logs"));
    search_->setPlaceholderText(tr("Search the logs"));
    search_->setClearButtonEnabled(true);
    search_->setFixedWidth(200);
    matchCount_->setObjectName("logMatches");

    auto* controls = new QVBoxLayout;
    controls->setSpacing(4);
    controls->addWidget(search_);
    controls->addWidget(rankChoice_);
    controls->addWidget(matchCount_);
    controls->addStretch();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 4, 0, 0);
    row->addWidget(log_, 1);
    row->addLayout(controls);

    connectInputs();
}

LogPane::~LogPane() {
    cancellation_.request_stop();
}

void LogPane::connectInputs() {
    typingPause_.setSingleShot(true);
    typingPause_.setInterval(std::chrono::milliseconds(200));
    cooldown_.setSingleShot(true);
    connect(&cooldown_, &QTimer::timeout, this, [this] {
        if (isReadingDeferred_) {
            startReading();
        }
    });
    connect(search_, &QLineEdit::textChanged, &typingPause_, qOverload<>(&QTimer::start));
    connect(&typingPause_, &QTimer::timeout, this, &LogPane::restartReading);
    connect(rankChoice_, &QComboBox::activated, this, &LogPane::restartReading);
    connect(&theme_, &Theme::changed, this, &LogPane::highlightMatches);
}

void LogPane::display(const RunData* data) {
    const int rankCount = data != nullptr ? data->state().mostRanks : 0;
    while (rankChoice_->count() > rankCount + 1) {
        rankChoice_->removeItem(rankChoice_->count() - 1);
    }
    while (rankChoice_->count() < rankCount + 1) {
        rankChoice_->addItem(tr("Rank %1").arg(rankChoice_->count() - 1));
    }

    if (data == data_) {
        startReading();
    } else {
        data_ = data;
        restartReading();
    }
}

void LogPane::showRank(int rank) {
    search_->clear();
    rankChoice_->setCurrentIndex(rank + 1);
    restartReading();
}

void LogPane::focusSearch() {
    search_->setFocus();
    search_->selectAll();
}

QList<int> LogPane::chosenRanks() const {
    if (rankChoice_->currentIndex() != 0) {
        return {std::max(0, rankChoice_->currentIndex() - 1)};
    }
    QList<int> ranks(rankChoice_->count() - 1);
    std::iota(ranks.begin(), ranks.end(), 0);
    return ranks;
}

void LogPane::restartReading() {
    cancellation_.request_stop();
    cancellation_ = std::stop_source();
    typingPause_.stop();
    cooldown_.stop();
    isReading_ = false;
    shownLogVersion_ = -1;
    matchCount_->setText(search_->text().isEmpty() ? QString() : tr("Searching…"));
    startReading();
}

void LogPane::startReading() {
    isReadingDeferred_ = isReading_ || cooldown_.isActive();
    if (isReadingDeferred_ || data_ == nullptr || typingPause_.isActive()) {
        return;
    }
    isReading_ = true;
    readingTime_.start();

    const QString needle = search_->text();
    const std::stop_token cancelled = cancellation_.get_token();
    const auto read = [run = data_->directory(), attempt = data_->state().attempt, ranks = chosenRanks(), needle,
                       shownVersion = shownLogVersion_,
                       cancelled] { return readExcerpt(run, attempt, ranks, needle, shownVersion, cancelled); };
    const auto onRead = [this, needle, cancelled](const Excerpt& excerpt) {
        if (!cancelled.stop_requested()) {
            isReading_ = false;
            showExcerpt(excerpt, needle);
        }
    };
    const auto onFailed = [onRead](const Message& reason) { onRead(Excerpt{.text = wording(reason)}); };
    background_.run(read, onRead, onFailed);
}

LogPane::Excerpt LogPane::readExcerpt(const RunDirectory& run, int attempt, const QList<int>& ranks,
                                      const QString& needle, qint64 shownLogVersion, const std::stop_token& cancelled) {
    Excerpt excerpt{.logVersion = attempt};
    for (const int rank : ranks) {
        excerpt.logVersion += QFileInfo(run.rankFile(attempt, rank, "log")).size();
    }
    if (excerpt.logVersion == shownLogVersion) {
        return excerpt;
    }

    std::vector<LogLine> lines;
    if (needle.isEmpty()) {
        lines = readLastLogLines(run, attempt, ranks);
    } else {
        LogMatches matches = searchLogs(run, attempt, ranks, needle, maxShownLogMatches, cancelled);
        lines = std::move(matches.lines);
        excerpt.matchCount = matches.count;
    }

    QStringList labelledLines;
    for (const LogLine& line : lines) {
        if (line.attempt != attempt) {
            labelledLines << "[" + tr("rank %1, attempt %2").arg(line.rank).arg(line.attempt) + "] " + line.text;
        } else if (ranks.size() > 1) {
            labelledLines << "[" + tr("rank %1").arg(line.rank) + "] " + line.text;
        } else {
            labelledLines << line.text;
        }
    }
    excerpt.text = labelledLines.join('\n');
    return excerpt;
}

void LogPane::showExcerpt(const Excerpt& excerpt, const QString& needle) {
    const bool isFirstSinceRestart = shownLogVersion_ < 0;
    // New text would take the user's selection away.
    const bool mayReplaceText = isFirstSinceRestart || !log_->textCursor().hasSelection();
    if (excerpt.text && mayReplaceText) {
        shownLogVersion_ = excerpt.logVersion;
        QScrollBar& scrollBar = *log_->verticalScrollBar();
        const bool followsEnd = isFirstSinceRestart || scrollBar.value() == scrollBar.maximum();
        const int position = followsEnd ? std::numeric_limits<int>::max() : scrollBar.value();
        log_->setPlaceholderText(needle.isEmpty() ? tr("Nothing has been printed.") : tr("No line holds that text."));
        log_->setPlainText(*excerpt.text);
        scrollBar.setValue(position);
        highlightMatches();
        matchCount_->setText(needle.isEmpty() ? QString() : matchCountText(excerpt.matchCount));
    }

    constexpr int cooldownFactor = 20;
    cooldown_.start(std::chrono::milliseconds(cooldownFactor * readingTime_.elapsed()));
}

QString LogPane::matchCountText(qint64 matchCount) {
    if (matchCount > maxShownLogMatches) {
        return tr("Shown: %1 of %2 lines").arg(countText(maxShownLogMatches), countText(matchCount));
    }
    return tr("Lines found: %1").arg(countText(matchCount));
}

void LogPane::highlightMatches() {
    constexpr qint64 maxHighlights = 2 * maxShownLogMatches; // A line may match more than once.
    QTextCharFormat format;
    format.setBackground(theme_.colour("warningSoft"));
    format.setForeground(theme_.colour("warning"));

    QList<QTextEdit::ExtraSelection> highlights;
    const QTextDocument& document = *log_->document();
    QTextCursor match = document.find(search_->text());
    while (!match.isNull() && highlights.size() < maxHighlights) {
        highlights.append({match, format});
        match = document.find(search_->text(), match);
    }
    log_->setExtraSelections(highlights);
}

} // namespace paceline
