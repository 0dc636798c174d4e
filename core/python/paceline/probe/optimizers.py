"""Tells which backward passes belong to which optimiser, by the gradients of a few of its parameters."""

from __future__ import annotations

import weakref
from typing import Any

from paceline.probe.losses import Accumulation, Piece
from paceline.probe.weight_sample import whole_parameters

WATCHED_PARAMETERS = 4
MOST_WATCHED_OPTIMIZERS = 8  # A script with more has one for each parameter or layer.
MOST_PIECES = 1 << 16


class Optimizer:
    """What is known of one of the script's optimisers. It keeps neither that nor its parameters alive."""

    def __init__(self, optimizer: Any) -> None:
        self.original = weakref.ref(optimizer)
        self.accumulation = Accumulation()
        self.curve = 0  # Optimisers are numbered from 1, as each first has a loss of its own.
        self.has_alternated = False  # With the optimiser whose steps are counted.
        self.watched: list[weakref.ref[Any]] | None = None

    def parameter_ids(self) -> set[int]:
        groups = getattr(self.original(), "param_groups", [])
        return {id(parameter) for group in groups for parameter in group["params"]}

    def gradients(self) -> list[tuple[int, int]]:
        """The identity and version of each watched gradient that exists. A backward pass changes one or the other."""
        if self.watched is None:
            trained = [parameter for parameter in whole_parameters(self.original()) if parameter.requires_grad]
            stride = max(1, len(trained) // (WATCHED_PARAMETERS - 1))
            self.watched = [weakref.ref(one) for one in trained[::stride][: WATCHED_PARAMETERS - 1] + trained[-1:]]
        found = (getattr(parameter(), "grad", None) for parameter in self.watched)
        return [(id(gradient), gradient._version) for gradient in found if gradient is not None]


class Optimizers:
    def __init__(self) -> None:
        self.known: dict[int, Optimizer] = {}
        self.pieces: list[Piece] = []  # Those that no optimiser has stepped on yet.
        self.batches = 0
        self.before: list[tuple[Optimizer, list[tuple[int, int]]]] = []
        self.usual: list[Optimizer] = []  # Set if the last step had one optimiser and one backward pass.

    def add(self, optimizer: Any) -> Optimizer:
        key = id(optimizer)
        if key not in self.known:
            self.known[key] = Optimizer(optimizer)
            weakref.finalize(optimizer, self.known.pop, key, None).atexit = False
        return self.known[key]

    def before_backward(self, piece: Piece) -> int:
        """Returns the samples of earlier backward passes that have turned out not to be training."""
        piece.batch = self.batches = self.batches + (not piece.use.is_repeat)
        if self.usual and len(self.known) == 1 and not self.pieces:
            piece.reached, self.pieces = self.usual, [piece]
            return 0
        watched = [] if len(self.known) > MOST_WATCHED_OPTIMIZERS else list(self.known.values())
        self.before = [(optimizer, optimizer.gradients()) for optimizer in watched]
        void = self.drop_zeroed(piece) if self.pieces else 0
        self.pieces.append(piece)
        if len(self.pieces) > MOST_PIECES:
            del self.pieces[: MOST_PIECES // 2]
        return void

    def drop_zeroed(self, piece: Piece) -> int:
        """A pass whose gradients the script has thrown away served something else, such as an adversarial example."""
        zeroed = [optimizer for optimizer, gradients in self.before if not gradients]
        void = 0
        while zeroed and self.pieces:
            last = self.pieces[-1]
            is_foreign = last.use.loader not in (None, piece.use.loader)
            if not last.reached or not (piece.use.is_repeat or is_foreign):
                break
            if kept := [optimizer for optimizer in last.reached if optimizer not in zeroed]:
                last.reached = kept
                break
            self.pieces.pop()
            if is_foreign:
                void += last.use.samples
            else:
                piece.use = last.use
        return void

    def after_backward(self) -> None:
        if self.pieces:
            self.pieces[-1].reached = [one for one, gradients in self.before if one.gradients() != gradients]
        self.before = []

    def take_pieces(self, optimizer: Optimizer) -> list[Piece]:
        """Those that the optimiser steps on. A loss that several optimisers share goes to the first of them."""
        pieces = self.pieces
        self.usual = pieces[0].reached if len(pieces) == len(self.known) == 1 else []
        if len(self.known) == 1:
            self.pieces = []
            return pieces
        # A generator's loss reaches the discriminator too, which has a loss that is only its own.
        has_own = any(piece.reached == [optimizer] for piece in pieces)
        taken: list[Piece] = []
        self.pieces = []
        for piece in pieces:
            others = [one for one in piece.reached if one is not optimizer and one.original() is not None]
            is_taken = not others or (optimizer in piece.reached and not has_own)
            (taken if is_taken else self.pieces).append(piece)
            piece.reached = others
        return taken
