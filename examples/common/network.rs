//! A two-class network with one hidden layer, trained by stochastic gradient descent.

use crate::random::Random;

#[derive(Clone)]
pub struct Network {
    hidden: Vec<Neuron>,
    output: Neuron,
}

#[derive(Clone)]
struct Neuron {
    weights: Vec<f64>,
    bias: f64,
}

impl Neuron {
    fn new(inputs: usize, random: &mut Random) -> Self {
        let std_dev = (inputs as f64).sqrt().recip();
        Self { weights: (0..inputs).map(|_| random.normal(std_dev)).collect(), bias: 0.0 }
    }

    fn sum(&self, inputs: &[f64]) -> f64 {
        self.bias + self.weights.iter().zip(inputs).map(|(weight, x)| weight * x).sum::<f64>()
    }

    fn descend(&mut self, inputs: &[f64], step: f64) {
        self.weights.iter_mut().zip(inputs).for_each(|(weight, x)| *weight -= step * x);
        self.bias -= step;
    }
}

impl Network {
    pub fn new(inputs: usize, hidden: usize, random: &mut Random) -> Self {
        Self {
            hidden: (0..hidden).map(|_| Neuron::new(inputs, random)).collect(),
            output: Neuron::new(hidden, random),
        }
    }

    /// The log-odds that these features belong to the positive class.
    pub fn logit(&self, features: &[f64]) -> f64 {
        self.output.sum(&self.activations(features))
    }

    /// Takes one step down the gradient of one row's log loss.
    pub fn learn(&mut self, features: &[f64], is_positive: bool, rate: f64) {
        let activations = self.activations(features);
        let probability = 1.0 / (1.0 + (-self.output.sum(&activations)).exp());
        let step = rate * (probability - f64::from(is_positive));
        for (index, neuron) in self.hidden.iter_mut().enumerate() {
            if activations[index] > 0.0 {
                neuron.descend(features, step * self.output.weights[index]);
            }
        }
        self.output.descend(&activations, step);
    }

    fn activations(&self, features: &[f64]) -> Vec<f64> {
        self.hidden.iter().map(|neuron| neuron.sum(features).max(0.0)).collect()
    }
}
