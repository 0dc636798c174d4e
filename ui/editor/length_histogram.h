#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// How many records have each length, in bins of equal width. No bin straddles the limit at which records are cut.
struct LengthBins {
    LengthBins() = default;
    LengthBins(const std::vector<int64_t>& lengths, int64_t maxLength);

    /// A bin holds the lengths above its start, up to and including its end.
    [[nodiscard]] int64_t startOf(size_t bin) const { return firstStart + static_cast<int64_t>(bin) * width; }

    int64_t firstStart = 0; ///< It is 0 or less.
    int64_t width = 1;
    std::vector<int64_t> counts;
    bool lastIsOpen = false; ///< The last bin also holds a few records that are far longer than the rest.
};

/// Draws the lengths of a fine-tune's records, with a line at the length where they are cut short.
class LengthHistogram : public QWidget {
    Q_OBJECT

public:
    explicit LengthHistogram(const Theme& theme);

    void display(const std::vector<int64_t>& lengths, int64_t maxLength);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] QRectF plotArea() const;
    [[nodiscard]] double xOf(int64_t tokens) const;
    [[nodiscard]] QString binText(size_t bin) const;
    void paintBars(QPainter& painter) const;
    void paintAxes(QPainter& painter) const;
    void paintLimit(QPainter& painter) const;

    const Theme& theme_;
    LengthBins bins_;
    int64_t maxLength_ = 0;
    QString caption_;
    std::optional<size_t> hoveredBin_;
};

} // namespace paceline
