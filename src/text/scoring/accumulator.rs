//! The public methods that every text accumulator has.

/// Defines a text metric's public accumulator, and its builder but for the setters.
macro_rules! text_accumulator {
    (
        $(#[$docs:meta])*
        $name:ident, $builder:ident, options: $options:ty, score: $score:ty, report: $report:ty
    ) => {
        $crate::engine::accumulator! {
            $(#[$docs])*
            pub struct $name($crate::text::scoring::metric::Text<$options>) -> $report
        }

        #[doc = concat!("The options of a [`", stringify!($name), "`].")]
        #[derive(Debug, Clone)]
        #[must_use]
        pub struct $builder($crate::text::scoring::metric::Text<$options>);

        impl $builder {
            /// The changes that every text goes through first. There are none by default.
            pub fn normalizer(mut self, normalizer: $crate::text::Normalizer) -> Self {
                self.0.normalizer = normalizer;
                self
            }

            /// An empty accumulator with these options, or an error that names the one that is out
            /// of range.
            pub fn build(self) -> $crate::Result<$name> {
                $crate::engine::Running::checked(self.0).map($name)
            }

            fn with(mut self, change: impl FnOnce(&mut $options)) -> Self {
                change(&mut self.0.metric);
                self
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self($crate::engine::Running::new(Default::default()))
            }
        }

        impl $name {
            /// Starts from the default options.
            pub fn builder() -> $builder {
                $builder(Default::default())
            }
        }

        $crate::text::scoring::accumulator::text_methods!($name, score: $score);
    };
}
pub(crate) use text_accumulator;

/// Gives an accumulator its ways to take text and ready tokens.
macro_rules! text_methods {
    ($name:ident, score: $score:ty) => {
        const _: () = {
            use std::hash::Hash;
            use std::marker::PhantomData;

            use $crate::text::scoring::batch::{TextBatch, TokenBatch};
            use $crate::text::{OnTokens, References, TokenReferences, Tokens};
            use $crate::{Result, Update};

            impl $name {
                /// Adds a batch, in which `references[i]` belongs to `candidates[i]`.
                pub fn update(
                    &mut self,
                    references: &[impl References],
                    candidates: &[impl AsRef<str> + Sync],
                ) -> Result<()> {
                    self.0.add(&self.0.options().tally(&TextBatch(references, candidates))?)
                }

                /// Adds a batch of ready tokens: texts that are already split, such as a model's ids.
                /// They are compared as they are: options for reading text, such as the tokenizer and
                /// case, do not apply.
                pub fn update_tokens<T: Eq + Hash + Sync>(
                    &mut self,
                    references: &[impl TokenReferences<T>],
                    candidates: &[impl AsRef<[T]> + Sync],
                ) -> Result<()> {
                    let batch = TokenBatch(references, candidates, PhantomData);
                    self.0.add(&self.0.options().tally(&batch)?)
                }

                /// Scores one candidate with these options, and leaves the totals as they are.
                pub fn score(
                    &self,
                    references: impl References,
                    candidate: &str,
                ) -> Result<$score> {
                    self.0.options().score(references, candidate)
                }

                /// Scores each segment of a batch with these options, and leaves the totals as they are.
                /// A segment whose score is undefined is `None`.
                pub fn segment_scores(
                    &self,
                    references: &[impl References],
                    candidates: &[impl AsRef<str> + Sync],
                ) -> Result<Vec<Option<$score>>> {
                    self.0.options().segment_scores(&TextBatch(references, candidates))
                }

                /// [`segment_scores`](Self::segment_scores) for ready tokens, which are taken as
                /// in [`update_tokens`](Self::update_tokens).
                pub fn segment_scores_tokens<T: Eq + Hash + Sync>(
                    &self,
                    references: &[impl TokenReferences<T>],
                    candidates: &[impl AsRef<[T]> + Sync],
                ) -> Result<Vec<Option<$score>>> {
                    self.0.options().segment_scores(&TokenBatch(
                        references,
                        candidates,
                        PhantomData,
                    ))
                }
            }

            $crate::engine::forward! {
                impl[R: References, C: AsRef<str> + Sync] Update<[R], [C]> for $name
            }

            impl<R: TokenReferences<C::Token>, C: Tokens> Update<[R], [C]> for OnTokens<$name> {
                fn accumulate(&mut self, references: &[R], candidates: &[C]) -> Result<()> {
                    self.0.update_tokens(references, candidates)
                }
            }
        };
    };
}
pub(crate) use text_methods;
