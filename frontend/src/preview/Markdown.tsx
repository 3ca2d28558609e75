import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

const SAFE_LINK = /^(https?:\/\/|mailto:|tel:)/i;

function SafeLink({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const components: Components = {
  a: SafeLink,
  // Loading an image would send its address, and whatever a model was talked into putting there, to a stranger.
  img: ({ src, alt }) => <SafeLink href={src}>{alt ? `Image: ${alt}` : "Image"}</SafeLink>,
  p: ({ children }) => <p dir="auto">{children}</p>,
  ul: ({ children }) => <ul dir="auto">{children}</ul>,
  ol: ({ children, start }) => (
    <ol dir="auto" start={start}>
      {children}
    </ol>
  ),
};

/** Markdown from a model or a template. HTML in it is shown as text. */
export default function Markdown({ text }: { text: string }) {
  return (
    <ReactMarkdown
      remarkPlugins={[remarkGfm]}
      components={components}
      urlTransform={(url) => (SAFE_LINK.test(url) ? url : undefined)}
    >
      {text}
    </ReactMarkdown>
  );
}
