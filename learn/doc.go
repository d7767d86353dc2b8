// Package learn fits the weights w of a structured predictor, argmax w·Φ(y).
package learn
