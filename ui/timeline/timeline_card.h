#pragma once

#include "ui/timeline/timeline_view.h"
#include "ui/widgets/picture_export.h"

class QPushButton;

namespace paceline {

/// A card with a run's timeline. Above it are a legend, and buttons to save it, to select what it shows, and to return
/// to the newest steps.
class TimelineCard : public QWidget {
    Q_OBJECT

public:
    explicit TimelineCard(const Theme& theme);

    /// `data` may be null. It must stay alive until it is replaced.
    void display(const RunData* data);
    [[nodiscard]] TimelineView& view() const { return *view_; }

private:
    /// The legend's widgets for one kind of span.
    struct LegendEntry {
        QWidget* swatch = nullptr;
        QWidget* label = nullptr;
    };

    QLayout* makeHeading();
    void saveShownInterval();
    void toggleSelection();
    void returnToNewest();
    void updateSelectionButtons();
    void updateBackButton();

    TimelineView* view_;
    QPushButton* selectButton_;
    QPushButton* backButton_;
    QPushButton* saveButton_;
    Banner* exportBanner_;
    PictureExport pictureExport_;
    const RunData* data_ = nullptr;
    std::vector<LegendEntry> legend_; ///< A SpanKind is an index into it.
};

} // namespace paceline
