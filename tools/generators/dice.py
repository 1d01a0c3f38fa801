from random import Random


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability
