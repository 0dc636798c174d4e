#include "ui/monitor/log_pane.h"

#include "core/support/number_text.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>

namespace paceline {
namespace {

constexpr qint64 mostLogMatches = 1000;

} // namespace

LogPane::LogPane(const Theme& theme)
    : theme_(theme), rank_(new QComboBox), search_(new QLineEdit), count_(makeLabel({}, "muted")),
      log_(new QPlainTextEdit) {
    setAccessibleName(tr("Logs"));
    log_->setObjectName("log");
    log_->setAccessibleName(tr("Logs"));
    log_->setReadOnly(true);
    log_->setFont(fixedFont());
    log_->setMinimumHeight(40);
    rank_->setObjectName("logRank");
    rank_->setAccessibleName(tr("The rank whose log is shown"));
    rank_->addItem(tr("All ranks"));
    search_->setObjectName("logSearch");
    search_->setAccessibleName(tr("Search the logs"));
    search_->setPlaceholderText(tr("Search the logs"));
    search_->setClearButtonEnabled(true);
    search_->setFixedWidth(200);
    count_->setObjectName("logMatches");
    auto* controls = new QVBoxLayout;
    controls->setSpacing(4);
    for (QWidget* part : std::initializer_list<QWidget*>{search_, rank_, count_}) {
        controls->addWidget(part);
    }
    controls->addStretch();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 4, 0, 0);
    row->addWidget(log_, 1);
    row->addLayout(controls);
    pause_.setSingleShot(true);
    pause_.setInterval(200);
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, [this] {
        if (stale_) {
            load();
        }
    });
    connect(search_, &QLineEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
    connect(&pause_, &QTimer::timeout, this, &LogPane::restart);
    connect(rank_, &QComboBox::activated, this, &LogPane::restart);
    connect(&theme, &Theme::changed, this, &LogPane::highlight);
}

LogPane::~LogPane() {
    cancel_.request_stop();
}

void LogPane::display(const RunData* data) {
    const int ranks = data != nullptr ? data->state().mostRanks : 0;
    while (rank_->count() > ranks + 1) {
        rank_->removeItem(rank_->count() - 1);
    }
    while (rank_->count() < ranks + 1) {
        rank_->addItem(tr("Rank %1").arg(rank_->count() - 1));
    }
    std::exchange(data_, data) != data ? restart() : load();
}

void LogPane::showRank(int rank) {
    search_->clear();
    rank_->setCurrentIndex(rank + 1);
    restart();
}

void LogPane::beginSearch() {
    search_->setFocus();
    search_->selectAll();
}

void LogPane::restart() {
    std::exchange(cancel_, {}).request_stop();
    pause_.stop();
    rest_.stop();
    loading_ = false;
    bytes_ = -1;
    count_->setText(search_->text().isEmpty() ? QString() : tr("Searching…"));
    load();
}

LogPane::Excerpt LogPane::excerptOf(const RunDirectory& run, int attempt, const QList<int>& ranks,
                                    const QString& needle, qint64 knownBytes, const std::stop_token& cancelled) {
    constexpr qint64 tailBytes = 64 << 10;
    Excerpt excerpt{{}, 0, attempt};
    for (const int rank : ranks) {
        excerpt.bytes += QFileInfo(run.rankFile(attempt, rank, "log")).size();
    }
    if (excerpt.bytes == knownBytes) {
        return excerpt;
    }
    QStringList lines;
    const auto add = [&](const LogLine& line) {
        const QString whose = line.attempt != attempt ? tr("rank %1, attempt %2").arg(line.rank).arg(line.attempt)
                                                      : tr("rank %1").arg(line.rank);
        lines << (ranks.size() > 1 || line.attempt != attempt ? "[" + whose + "] " + line.text : line.text);
    };
    if (needle.isEmpty()) {
        for (const int rank : ranks) {
            const QString tail = logTail(run.rankFile(attempt, rank, "log"), tailBytes / ranks.size());
            for (const QString& line : tail.split('\n', Qt::SkipEmptyParts)) {
                add({attempt, rank, line.section('\r', -1, -1, QString::SectionSkipEmpty)});
            }
        }
    } else {
        const LogMatches matches = searchLogs(run, attempt, ranks, needle, mostLogMatches, cancelled);
        std::ranges::for_each(matches.lines, add);
        excerpt.matches = matches.count;
    }
    excerpt.text = lines.join('\n');
    return excerpt;
}

void LogPane::load() {
    stale_ = loading_ || rest_.isActive();
    if (stale_ || data_ == nullptr || pause_.isActive()) {
        return;
    }
    loading_ = true;
    began_.start();
    QList<int> ranks(rank_->currentIndex() == 0 ? rank_->count() - 1 : 1);
    std::iota(ranks.begin(), ranks.end(), std::max(0, rank_->currentIndex() - 1));
    const QString needle = search_->text();
    const std::stop_token cancelled = cancel_.get_token();
    const auto done = [this, needle, cancelled](const Excerpt& excerpt) {
        if (!cancelled.stop_requested()) {
            loading_ = false;
            present(excerpt, needle);
        }
    };
    background_.run([run = data_->directory(), attempt = data_->state().attempt, ranks, needle, known = bytes_,
                     cancelled] { return excerptOf(run, attempt, ranks, needle, known, cancelled); },
                    done, [done](const Message& reason) { done({wording(reason)}); });
}

void LogPane::present(const Excerpt& excerpt, const QString& needle) {
    const bool fresh = bytes_ < 0;
    // New text would take the user's selection away.
    if (excerpt.text && (fresh || !log_->textCursor().hasSelection())) {
        bytes_ = excerpt.bytes;
        QScrollBar& bar = *log_->verticalScrollBar();
        const int place = fresh || bar.value() == bar.maximum() ? std::numeric_limits<int>::max() : bar.value();
        log_->setPlaceholderText(needle.isEmpty() ? tr("Nothing has been printed.") : tr("No line holds that text."));
        log_->setPlainText(*excerpt.text);
        bar.setValue(place);
        highlight();
        count_->setText(needle.isEmpty() ? QString()
                        : excerpt.matches > mostLogMatches
                            ? tr("Shown: %1 of %2 lines").arg(countText(mostLogMatches), countText(excerpt.matches))
                            : tr("Lines found: %1").arg(countText(excerpt.matches)));
    }
    rest_.start(std::chrono::milliseconds(20 * began_.elapsed()));
}

void LogPane::highlight() {
    QList<QTextEdit::ExtraSelection> marks;
    QTextCharFormat format;
    format.setBackground(theme_.colour("warningSoft"));
    format.setForeground(theme_.colour("warning"));
    const QTextDocument& text = *log_->document();
    for (QTextCursor found = text.find(search_->text()); !found.isNull() && marks.size() < 2 * mostLogMatches;
         found = text.find(search_->text(), found)) {
        marks.append({found, format});
    }
    log_->setExtraSelections(marks);
}

} // namespace paceline
