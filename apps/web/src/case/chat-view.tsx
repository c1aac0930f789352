import { graphql, type ResultOf } from "@scorecast/client";
import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { countOf } from "../lib/format.ts";
import { CodeBlock, Section } from "../ui/index.ts";

export const TurnFields = graphql(
  `fragment TurnFields on ConversationTurn @_unmask { user output expected tools }`,
);

export function ChatView({ turns }: { turns: ResultOf<typeof TurnFields>[] }) {
  return (
    <Section
      level={3}
      title="Conversation"
      actions={<span className="text-muted text-xs">{countOf(turns.length, "turn")}</span>}
    >
      <ol className="space-y-3">
        {turns.map(({ user, output, expected, tools }, index) => (
          <ChatTurn
            // biome-ignore lint/suspicious/noArrayIndexKey: turns are only ever added at the end
            key={index}
            user={`User, turn ${index + 1}`}
            asked={<CodeBlock prose label={`user's message ${index + 1}`} text={user} />}
            agent={
              <>
                Agent
                {tools.length > 0 && (
                  <>
                    <Wrench aria-label="called" /> {tools.join(", ")}
                  </>
                )}
              </>
            }
          >
            <CodeBlock prose label={`reply ${index + 1}`} text={output} />
            {expected !== null && (
              <p className="line-clamp-6 whitespace-pre-wrap break-words text-muted text-xs">
                Expected: {expected}
              </p>
            )}
          </ChatTurn>
        ))}
      </ol>
    </Section>
  );
}

/** What was asked, on the right, and the reply. `user` and `agent` are the lines above them. */
export function ChatTurn(props: {
  user: string;
  asked: ReactNode;
  agent: ReactNode;
  children: ReactNode;
}) {
  return (
    <li className="space-y-2">
      <div className="ml-auto w-5/6 space-y-1">
        <p className="wrap-anywhere text-right text-muted text-xs">{props.user}</p>
        {props.asked}
      </div>
      <div className="w-5/6 space-y-1">
        <p className="flex flex-wrap items-center gap-1.5 text-muted text-xs">{props.agent}</p>
        {props.children}
      </div>
    </li>
  );
}
