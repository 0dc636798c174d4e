#pragma once

#include "ui/monitor/media_grid.h"

class QComboBox;
class QLabel;
class QPlainTextEdit;

namespace paceline {

class FittedImageView;

/// The tab with a run's logged texts and images: the names side by side, over the steps. The selected cell is shown
/// whole beside them.
class MediaPane : public QWidget {
    Q_OBJECT

public:
    explicit MediaPane(const Theme& theme);
    ~MediaPane() override;

    /// Follows the run. `data` is null if no run is open. It does little unless something new has been logged.
    void display(const RunData* data);
    /// The tab's title. It is empty while there is nothing to show.
    [[nodiscard]] const QString& title() const { return title_; }
    /// The choices of names and steps. The caller must give them a place in a layout.
    [[nodiscard]] QWidget* filters() const { return filters_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// All that decides what there is to show.
    struct Revision {
        QString runPath = {};
        size_t media = 0;
        std::map<int, qint64> firstSteps = {};

        bool operator==(const Revision&) const = default;
    };

    void setUpFilters();
    void setUpDetail(const Theme& theme);
    void fillNameChoice();
    void fillGrid();
    void showSelectedCell();
    void copyCurrentCell();

    Revision revision_;
    std::optional<RunDirectory> run_;
    std::vector<MediaSeries> media_;
    QString title_;
    std::optional<MediaPlace> placeInDetail_;
    MediaModel model_;
    MediaGrid* grid_;
    QWidget* filters_;
    QComboBox* nameChoice_;
    QComboBox* stepChoice_;
    QWidget* detail_;
    QLabel* detailTitle_;
    QPlainTextEdit* detailText_;
    FittedImageView* detailImage_;
};

} // namespace paceline
