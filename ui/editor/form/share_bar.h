#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// The replicas' shares of the work, with boundaries to drag or to move with the arrow keys.
class ShareBar : public QWidget {
    Q_OBJECT

public:
    explicit ShareBar(const Theme& theme);

    /// `ranks` are the replicas' first, whose colours they take.
    void display(const std::vector<double>& weights, std::vector<int> ranks, QStringList names);
    /// Whole parts of a hundred, or of more where the replicas are many. None is 0.
    [[nodiscard]] const std::vector<int64_t>& parts() const { return parts_; }
    /// After a replica.
    [[nodiscard]] double edgeOf(size_t replica) const;

Q_SIGNALS:
    void moved();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QString shareText(size_t replica) const;
    [[nodiscard]] size_t nearestEdge(double x) const;
    /// Between the two replicas at the chosen boundary alone.
    void shift(int64_t amount);

    const Theme& theme_;
    std::vector<int64_t> parts_;
    int64_t total_ = 100;
    std::vector<int> ranks_;
    QStringList names_;
    size_t edge_ = 0;
    std::vector<int64_t> beforeDrag_; ///< Empty unless a boundary is held.
};

} // namespace paceline
