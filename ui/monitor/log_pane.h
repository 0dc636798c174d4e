#pragma once

#include "core/runs/directory/log_search.h"
#include "core/runs/series/run_data.h"
#include "ui/theme/theme.h"
#include "ui/widgets/background.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace paceline {

/// Shows the end of the ranks' logs, and follows them as they grow. While the search field has a text, it shows the
/// lines of all attempts that contain that text. The files are read on a worker thread.
class LogPane : public QWidget {
    Q_OBJECT

public:
    explicit LogPane(const Theme& theme);
    ~LogPane() override;

    /// Call it whenever the logs may have grown. `data` is null if no run is open.
    void display(const RunData* data);
    /// Clears the search, and shows the log of one rank.
    void showRank(int rank);
    void focusSearch();

private:
    /// The lines to show.
    struct Excerpt {
        std::optional<QString> text = {}; ///< It has no value if the logs are unchanged since the last excerpt.
        qint64 matchCount = 0;
        /// The logs' total size plus the attempt's number. It changes when the logs do, so an unchanged search isn't
        /// repeated.
        qint64 logVersion = -1;
    };

    /// Runs on the worker thread.
    static Excerpt readExcerpt(const RunDirectory& run, int attempt, const QList<int>& ranks, const QString& needle,
                               qint64 shownLogVersion, const std::stop_token& cancelled);
    void connectInputs();
    [[nodiscard]] QList<int> chosenRanks() const;
    /// Cancels any reading that is under way, and reads anew. It is for a change of run, rank or search text.
    void restartReading();
    /// Starts to read, or defers that until the current reading and its cooldown are over.
    void startReading();
    void showExcerpt(const Excerpt& excerpt, const QString& needle);
    static QString matchCountText(qint64 matchCount);
    void highlightMatches();

    const Theme& theme_;
    const RunData* data_ = nullptr;
    QComboBox* rankChoice_; ///< Its first item stands for all ranks.
    QLineEdit* search_;
    QLabel* matchCount_;
    QPlainTextEdit* log_;
    QTimer typingPause_;
    /// Runs after each reading, for twenty times as long as that took, so that following long logs costs little.
    QTimer cooldown_;
    QElapsedTimer readingTime_;
    bool isReading_ = false;
    bool isReadingDeferred_ = false;
    qint64 shownLogVersion_ = -1; ///< It is -1 until the first excerpt after a restart is shown.
    std::stop_source cancellation_;
    BackgroundRunner background_;
};

} // namespace paceline
