/** A point within its interval. */
export function Logo({ className = "size-5" }: { className?: string }) {
  return (
    <svg viewBox="0 0 20 20" aria-hidden="true" className={className}>
      <rect width="20" height="20" rx="5" fill="#4353d9" />
      <path d="M4.5 7v6M15.5 7v6M4.5 10h11" stroke="#fff" strokeWidth="1.5" strokeLinecap="round" />
      <circle cx="11.5" cy="10" r="2.2" fill="#fff" />
    </svg>
  );
}
